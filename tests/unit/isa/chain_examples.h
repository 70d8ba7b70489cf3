/* What the examples of AMP and SLIC share. Two engines are enabled, and the weights make the
 * products 1, 2, 3 and 4 in the first set's units, and twice those in the second's. */
#ifndef TC_TESTS_ISA_CHAIN_EXAMPLES_H
#define TC_TESTS_ISA_CHAIN_EXAMPLES_H

#include "tests/unit/isa/examples.h"

#define HELD "acc0=10. acc1=11. acc2=12. acc3=13. acc4=14. acc5=15. acc6=16. acc7=17. "
#define BOTH_HELD \
    HELD "acc16=20. acc17=21. acc18=22. acc19=23. acc20=24. acc21=25. acc22=26. acc23=27. "

/* The input is 1, 2, 3 and 4, and each unit picks one lane from column 0. */
#define HALVES                                                                            \
    "a0=0x40003c00 a1=0x44004200 w*=0 w0=0x3c00 w8=0x3c000000 w17=0x3c00 w25=0x3c000000 " \
    "w64=0x4000 w72=0x40000000 w81=0x4000 w89=0x40000000 "
/* The same input as F143, in lanes 0, 3, 4 and 7. The weights are F152, and are scaled by 2. */
#define QUARTERS                                                                      \
    "a0=0x48000040 a1=0x5000004c w*=0 w0=0x3c w8=0x3c000000 w17=0x3c w25=0x3c000000 " \
    "w64=0x40 w72=0x40000000 w81=0x40 w89=0x40000000 FP_NFMT=2 FP_SCL=1 "
#define LOWER_FLOATS "a0=2. w0=.5 w8=1. w16=1.5 w24=2. "
#define UPPER_FLOATS "a0=2. w1=.5 w9=1. w17=1.5 w25=2. "
#define DELAYED_FLOATS "TAS=4. w64=.5 w72=1. w80=1.5 w88=2. "

/* The partial sums are 5 and 6, and then 7 and 8. */
#define FLOAT_PARTIALS "a2=5. a3=6. "
#define HALF_PARTIALS "a2=0x46004500 a3=0x48004700 "

#define GAVE_FLOATS "a4=10. a5=12. "
#define GAVE_HALVES "a4=0x4a004900 "
#define GAVE_FOUR_HALVES GAVE_HALVES "a5=0x4d804d00 "
#define ADDED "acc0=11. acc2=14. acc4=17. acc6=20. "

#endif

/* Examples of the AMP instructions. The hex digits of the last operand are its kind in amp_flags.h,
 * the number of engines less one, and the phase. */
#include "tests/unit/isa/chain_examples.h"

/* clang-format off */
#define STARTED "acc0=12. acc1=14. acc2=15. acc3=16. acc4=18. acc5=5. acc6=21. acc7=6. "
#define SECOND_STARTED "acc16=23. acc17=24. acc18=27. acc19=26. acc20=31. acc22=35. "
#define SHIFTED ADDED "acc1=15. acc3=17. acc5=5. acc7=6. "

static const tc_example phases[] = {
    {"f16v4sisoamp $a4:5, $a0:1, $a2:3, 0x110", HELD HALVES FLOAT_PARTIALS,
     GAVE_FLOATS STARTED "cycles=1"},
    {"f16v4sisoamp $a4:5, $a0:1, $a2:3, 0x113",
     HELD HALVES FLOAT_PARTIALS "w*=0 w6=0x3c00 w14=0x3c000000 w23=0x3c00 w31=0x3c000000",
     "a4=11. a5=13. " SHIFTED},
    /* With one engine, the partial sums enter the first. The result replaces them. */
    {"f16v4sisoamp $a2:3, $a0:1, $a2:3, 0x100", HELD HALVES FLOAT_PARTIALS,
     "a2=10. a3=12. acc0=12. acc1=5. acc2=15. acc3=6."},
    {"// ipu2\n f16v4sihoamp $a4, $a0:1, $a2:3, 0x110", HELD HALVES FLOAT_PARTIALS, GAVE_HALVES STARTED},
    {"f16v4hihoamp $a4, $a0:1, $a2, 0x110", HELD HALVES HALF_PARTIALS, GAVE_HALVES STARTED},
    {"f16v4hihov4amp $a4:5, $a0:1, $a2:3, 0x110", BOTH_HELD HALVES HALF_PARTIALS,
     GAVE_FOUR_HALVES STARTED SECOND_STARTED "acc21=7. acc23=8."},
    {"f8v8hihov4amp $a4:5, $a0:1, $a2:3, 0x110", BOTH_HELD QUARTERS HALF_PARTIALS,
     GAVE_FOUR_HALVES STARTED SECOND_STARTED "acc21=7. acc23=8."},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x210", HELD LOWER_FLOATS FLOAT_PARTIALS, GAVE_FLOATS STARTED},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x211", HELD UPPER_FLOATS FLOAT_PARTIALS, "a4=11. a5=13. " ADDED},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x212", HELD FLOAT_PARTIALS "a0=2. w2=.5 w10=1. w18=1.5 w26=2.",
     "a4=11. a5=13. " SHIFTED},
    /* The second set is in its phase 0, and then in its phase 7. */
    {"f32sisov2amp $a4:5, $a0, $a2:3, 0x211", BOTH_HELD UPPER_FLOATS DELAYED_FLOATS FLOAT_PARTIALS,
     "a4=20. a5=22. TAS=2. acc21=5. acc23=6. " ADDED SECOND_STARTED},
    {"f32sisov2amp $a4:5, $a0, $a2:3, 0x210",
     BOTH_HELD LOWER_FLOATS FLOAT_PARTIALS "TAS=4. w71=.5 w79=1. w87=1.5 w95=2.",
     GAVE_FLOATS STARTED "TAS=2. acc16=22. acc18=26. acc20=30. acc22=34."},
    {"f16v4sisoamp $a4:5, $a0:1, $a2:3, 0x134", "", "finding=bad-instruction"},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x238", "", "finding=bad-instruction"},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x130", "", "finding=bad-instruction"},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x240", "", "finding=bad-instruction"},
    {"f32sisoamp $a4:5, $a0, $a2:3, 0", "", "finding=bad-instruction"},
};
TEST_EXAMPLES(phases)

#define FLOATS "f32sisoamp $a4:5, $a0, $a2:3, 0x200"
#define TO_FLOATS "f16v4sisoamp $a4:5, $a0:1, $a2:3, 0x100"
#define TO_HALVES "f16v4hihoamp $a4, $a0:1, $a2, 0x100"
#define FROM_QUARTERS "f8v8hihov4amp $a4:5, $a0:1, $a2:3, 0x100"
#define ZEROS "acc*=0 w*=0 a0=0 a1=0 a2=0 a3=0 a4=0 a5=0 "
#define FIXED_NAN "=0x7fd9c07e "
#define UNKNOWN "=0x???????? "

static const tc_example special_values[] = {
    /* A half infinity counts as a signalling NaN, but only in a unit that is enabled. */
    {TO_FLOATS, ZEROS "w8=0x7c00", "acc2" FIXED_NAN "FP_STS=1"},
    {TO_FLOATS, ZEROS "w16=0x7c00 w2=0x7c00 w64=0x7c00", "FP_STS=0"},
    {TO_FLOATS, ZEROS "w1=0x7e000000", "acc0" FIXED_NAN},
    {TO_FLOATS, ZEROS "a1=0xfc00", "acc0" FIXED_NAN "acc2" FIXED_NAN "FP_STS=1"},
    {TO_FLOATS, ZEROS "a1=0x7e00", "acc0" FIXED_NAN "acc2" FIXED_NAN},
    {TO_FLOATS, ZEROS "a2=0x7f800001 a3=1 FP_CTL=1", "acc1" FIXED_NAN "FP_STS=1 finding=fp-exception"},
    {TO_HALVES, ZEROS "a2=0x7c000001", "acc1=0x33800000 acc3" FIXED_NAN "FP_STS=1"},
    {FROM_QUARTERS, ZEROS "w73=0x8000", "acc18" FIXED_NAN "FP_STS=1"},
    {FROM_QUARTERS, ZEROS "a0=0x80", "acc0" FIXED_NAN "acc2" FIXED_NAN "acc16" FIXED_NAN "acc18" FIXED_NAN "FP_STS=1"},
    /* An overflow shows only when the sum is read out. */
    {FLOATS, ZEROS "a0=0x7f7fffff w0=2. FP_CTL=7", "acc0=0x7f800000"},
    {FLOATS, ZEROS "acc0=0xff800000", "a4=0xff800000 acc0=0 FP_STS=4"},
    {TO_HALVES, ZEROS "acc2=65520.", "a4=0x7bff0000 acc2=0 FP_STS=4"},
    {TO_HALVES, ZEROS "acc2=65520. FP_CTL=0x100000", "a4=0x7ece0000 acc2=0 FP_STS=5"},
    {TO_HALVES, ZEROS "acc0=0x7f800000", "a4=0x7ece acc0=0 FP_STS=5"},
    {FLOATS, ZEROS "a0=0x7f800000 w8=1.", "acc0" FIXED_NAN "acc2=0x7f800000 FP_STS=1"},
    /* (1 + 2^-12)^2 - 1 loses its 2^-24, because the product is rounded first. */
    {FLOATS, ZEROS "a0=0x3f800800 w0=0x3f800800 acc1=-1.", "acc0=0x3a000000 acc1=0"},
    /* A subnormal input, addend or sum counts as zero. */
    {FLOATS, ZEROS "a0=0x00400000 w0=4.", "acc0=0"},
    {"f32sisov2amp $a4:5, $a0, $a2:3, 0x200", ZEROS "a0=0x80400000 TAS=0", "TAS=0x80000000"},
    {FLOATS, ZEROS "a0=0x00800000 w0=1. w8=1. acc1=0x00400000 acc3=0x80c00000",
     "acc0=0x00800000 acc1=0 acc2=0x80000000 acc3=0"},
    {FLOATS, ZEROS "a0=0x7f800000 w0=1. w8=1. acc1=0xff800000 acc3=0x7f800001",
     "acc0" FIXED_NAN "acc1=0 acc2" FIXED_NAN "acc3=0"},
    /* An odd phase ignores its partial sums, but still looks at them. */
    {"f32sisoamp $a4:5, $a0, $a2:3, 0x201", ZEROS "a3=0x7f800001", "FP_STS=1"},
};
TEST_EXAMPLES(special_values)

static const tc_example unknown_bits[] = {
    {TO_FLOATS, ZEROS "w9=0x0000000?", "acc2" UNKNOWN},
    {TO_FLOATS, ZEROS "w9=0x0000000? FP_CTL=1", "acc2" UNKNOWN "finding=uninitialised-read"},
    {TO_FLOATS, ZEROS "w16" UNKNOWN "acc4" UNKNOWN "FP_CTL=7", "FP_STS=0"},
    {TO_FLOATS, ZEROS "a0=0x?0000000", "acc0" UNKNOWN "acc2" UNKNOWN},
    {TO_HALVES, ZEROS "a2=0x????0000 acc0" UNKNOWN, "a4=0x0000???? acc0=0 acc3" UNKNOWN},
    {FLOATS, ZEROS "w1" UNKNOWN "w8" UNKNOWN, "acc2" UNKNOWN},
    {"f32sisov2amp $a4:5, $a0, $a2:3, 0x200", ZEROS, "TAS=0 acc16" UNKNOWN "acc18" UNKNOWN},
};
TEST_EXAMPLES(unknown_bits)

/* From this state every draw is zero, so stochastic rounding goes towards zero. */
#define NEARLY_UP ZEROS "PRNG_0_0=0 PRNG_0_1=0 PRNG_1_0=0 PRNG_1_1=0 acc0=0x3eaabfff "

static const tc_example rounding[] = {
    {TO_HALVES, NEARLY_UP, "a4=0x3556 acc0=0"},
    {"// ipu2\n" TO_HALVES, NEARLY_UP "FP_CTL=0x80000", "a4=0x3555 acc0=0 note=yes"},
    {TO_HALVES, NEARLY_UP "FP_CTL=0x80000", "a4=0x3555 acc0=0 note=yes"},
};
TEST_EXAMPLES(rounding)
/* clang-format on */

/* Examples of the SLIC instructions. The hex digits of the last operand are its kind in
 * amp_flags.h, the number of engines less one, and the column of weights. For floats the last is
 * twice the column, plus the phase. */
#include "tests/unit/isa/chain_examples.h"

/* clang-format off */
#define PASSED "acc0=15. acc2=18. acc4=8. acc6=10. "
#define BOTH_PASSED PASSED "acc16=26. acc18=30. acc20=13. acc22=16. "

static const tc_example steps[] = {
    {"f16v4sisoslic $a4:5, $a0:1, $a2:3, 0x310", HELD HALVES FLOAT_PARTIALS,
     GAVE_FLOATS PASSED "cycles=1"},
    {"f16v4sisoslic $a4:5, $a0:1, $a2:3, 0x301", HELD HALVES FLOAT_PARTIALS "w2=0x3c003c00 w11=0x4000",
     GAVE_FLOATS "acc0=8. acc2=12."},
    {"// ipu2\n f16v4sihoslic $a4, $a0:1, $a2:3, 0x310", HELD HALVES FLOAT_PARTIALS, GAVE_HALVES PASSED},
    {"f16v4hihoslic $a4, $a0:1, $a2, 0x310", HELD HALVES HALF_PARTIALS, GAVE_HALVES PASSED},
    {"f16v4hihov4slic $a4:5, $a0:1, $a2:3, 0x310", BOTH_HELD HALVES HALF_PARTIALS,
     GAVE_FOUR_HALVES BOTH_PASSED},
    {"f8v8hihov4slic $a4:5, $a0:1, $a2:3, 0x310", BOTH_HELD QUARTERS HALF_PARTIALS,
     GAVE_FOUR_HALVES BOTH_PASSED},
    {"f32sisoslic $a4:5, $a0, $a2:3, 0x410", HELD LOWER_FLOATS FLOAT_PARTIALS, GAVE_FLOATS PASSED},
    {"f32sisoslic $a4:5, $a0, $a2:3, 0x411", HELD UPPER_FLOATS FLOAT_PARTIALS, GAVE_FLOATS ADDED},
    {"f32sisov2slic $a4:5, $a0, $a2:3, 0x411", BOTH_HELD UPPER_FLOATS DELAYED_FLOATS FLOAT_PARTIALS,
     "a4=20. a5=22. TAS=2. acc16=26. acc18=30. acc20=11. acc22=14. " ADDED},
    /* In phase 0, the second set has the upper words of the same column. */
    {"f32sisov2slic $a4:5, $a0, $a2:3, 0x402",
     BOTH_HELD FLOAT_PARTIALS "a0=2. TAS=4. w2=1. w10=2. w67=3. w75=4.",
     GAVE_FLOATS "TAS=2. acc0=7. acc2=10. acc16=32. acc18=38."},
    {"f16v4hihoslic $a4, $a0:1, $a2, 0x304", "", "finding=bad-instruction"},
};
TEST_EXAMPLES(steps)
/* clang-format on */

/* Examples of the quarter instructions, and every conversion against engine/numeric. */
#include "engine/numeric/convert.h"
#include "tests/unit/isa/bare_core.h"
#include "tests/unit/isa/examples.h"

/* $FP_NFMT is 0 for 1.5.2, in which 1.0 is 0x40 and the largest value 57344. It is 2 for 1.4.3, in
 * which 1.0 is 0x40 and the largest value 240. */
/* clang-format off */
static const tc_example halves_to_quarters[] = {
    {"f16v2tof8 $a4, $a0", "a0=0xc2003c00 FP_CTL=7", "a4=0xc640c640 cycles=1"},
    {"f16v2tof8 $a4, $a0", "a0=0xc2003c00 FP_NFMT=2", "a4=0xcc40cc40"},
    /* Bit 0 is the format of the weights. */
    {"f16v2tof8 $a4, $a0", "a0=0xc2003c00 FP_NFMT=1", "a4=0xc640c640"},
    {"f16v2tof8 $a4, $a0", "a0=0x44003c00 FP_NFMT=2 FP_SCL=0x3e", "a4=0x40304030"},
    /* 247 rounds down to 240, and 248 overflows. */
    {"f16v2tof8 $a4, $a0", "a0=0x80005bb8 FP_NFMT=2", "a4=0x007f007f"},
    {"f16v2tof8 $a4, $a0", "a0=0xdbc05bc0 FP_NFMT=2", "a4=0xff7fff7f FP_STS=4"},
    {"f16v2tof8 $a4, $a0", "a0=0x3c005bc0 FP_NFMT=2 FP_CTL=0x100000", "a4=0x40804080 FP_STS=5"},
    {"f16v2tof8 $a4, $a0", "a0=0x3c007e00", "a4=0x40804080"},
    {"f16v2tof8 $a4, $a0", "a0=0x3c00fc00", "a4=0x40804080 FP_STS=1"},
    {"f16v2tof8 $a4, $a0", "a0=0x????3c00", "a4=0x??40??40"},
    {"f16v2tof8 $a4, $a0", "a0=0x????3c00 FP_CTL=7", "a4=0x??40??40 finding=uninitialised-read"},
    {"f16v8tof8 $a0:1, $a0:3", "a0=0x40003c00 a1=0x44004200 a2=0xc600c500 a3=0x0000???? FP_NFMT=2",
     "a0=0x504c4840 a1=0x00??d4d2 cycles=1"},
};
TEST_EXAMPLES(halves_to_quarters)

/* A generator whose state is 0 draws only zeros, which round toward zero. The first draw of the
 * other state is all ones, which round away from it. */
#define ZEROS "FP_CTL=0x80000 FP_NFMT=2 PRNG_0_0=0 PRNG_0_1=0 PRNG_1_0=0 PRNG_1_1=0"
#define ONES "FP_CTL=0x80000 FP_NFMT=2 PRNG_0_0=-1 PRNG_0_1=-1 PRNG_1_0=0 PRNG_1_1=0"
static const tc_example halves_to_quarters_by_chance[] = {
    {"f16v2tof8 $a4, $a0", "a0=0xbc7f3c7f " ZEROS, "a4=0xc040c040 note=yes"},
    {"f16v2tof8 $a4, $a0", "a0=0xbc013c01 " ONES, "a4=0xc141c141 note=yes"},
    {"f16v2tof8 $a4, $a0", "a0=0xbc003c00 " ONES, "a4=0xc040c040"},
    /* It is the scaled value that is rounded, and only then can it overflow. */
    {"f16v2tof8 $a4, $a0", "a0=0x3c0157ff FP_SCL=1 " ZEROS, "a4=0x487f487f note=yes"},
    {"f16v8tof8 $a0:1, $a0:3", "a0=0x3c003c01 a1=0 a2=0x7e000000 a3=0x57813c01 FP_SCL=1 " ONES,
     "a0=0x00004849 a1=0x7f498000 FP_STS=4 note=yes"},
};
TEST_EXAMPLES(halves_to_quarters_by_chance)

static const tc_example quarters_to_halves[] = {
    {"f8v2tof16 $a4, $a0", "a0=0x????c640 FP_CTL=7", "a4=0xc2003c00 cycles=1"},
    {"f8v2tof16 $a4, $a0", "a0=0xcc40 FP_NFMT=2 FP_SCL=2", "a4=0xca004400"},
    {"f8v2tof16 $a4, $a0", "a0=0x8040", "a4=0x7ece3c00 FP_STS=1"},
    {"f8v2tof16 $a4, $a0", "a0=0x8101 FP_SCL=0x20", "a4=0x80000000"},
    {"f8v2tof16 $a4, $a0", "a0=0xff40 FP_SCL=1", "a4=0xfbff4000 FP_STS=4"},
    {"f8v2tof16 $a4, $a0", "a0=0xff40 FP_SCL=1 FP_CTL=0x100000", "a4=0x7ece4000 FP_STS=5"},
    {"f8v4tof16 $a0:1, $a0", "a0=0x??4c4840 FP_NFMT=2", "a0=0x40003c00 a1=0x????4200 cycles=1"},
    /* Only the low bits of these two registers are kept. */
    {"uput $FP_NFMT, $a1\nuput $FP_SCL, $a1\nf8v2tof16 $a4, $a0", "a0=0xcc40 a1=0xffffffc2",
     "a4=0xca004400 FP_NFMT=2 FP_SCL=2"},
};
TEST_EXAMPLES(quarters_to_halves)

static const tc_example quarter_classes[] = {
    {"f8v4class $a4, $a0", "a0=0x80808080 FP_CTL=7", "a4=0x01010101 cycles=1"},
    {"f8v4class $a4, $a0", "a0=0x84830300", "a4=0x09070806 note=yes"},
    {"f8v4class $a4, $a0", "a0=0x??870807 FP_NFMT=2 FP_CTL=7", "a4=0x??070a08 note=yes"},
};
TEST_EXAMPLES(quarter_classes)
/* clang-format on */

typedef struct {
    uint8_t format;
    int scale; /* in $FP_SCL */
    bool nanoo;
} setting;

static bare_result expect_half(setting with, uint32_t quarter)
{
    const tc_conversion how = {TC_QUARTER, TC_HALF, TC_METADATA(with.format, with.scale), 0};
    bare_result half = {0};
    half.bits = tc_convert_bits(quarter, how, (tc_fp_mode){with.nanoo, true, false}, &half.flags);
    return half;
}

/* A tensor's scale divides what is written to it, so it is the negative of $FP_SCL. Metadata cannot
 * hold 32, so that scale is reached by halving the value as a float. */
static bare_result expect_quarter(setting with, uint32_t half)
{
    const tc_fp_mode mode = {with.nanoo, true, false};
    tc_conversion how = {TC_HALF, TC_QUARTER, 0, TC_METADATA(with.format, TC_MIN(-with.scale, 31))};
    bare_result quarter = {.bits = half};
    if (with.scale == -32 && half & 0x7fff && (half & 0x7c00) != 0x7c00) {
        const tc_conversion widening = {TC_HALF, TC_FLOAT, 0, 0};
        quarter.bits = tc_convert_bits(half, widening, mode, &quarter.flags) - (1 << 23);
        how.from = TC_FLOAT;
    }
    quarter.bits = tc_convert_bits(quarter.bits, how, mode, &quarter.flags);
    return quarter;
}

static void start(bare_core *bare, const char *name, setting with)
{
    bare_core_start(bare, name);
    bare->core.csrs[TC_CSR_FP_NFMT].bits = with.format == TC_F143 ? 2 : 0;
    bare->core.csrs[TC_CSR_FP_SCL].bits = (uint32_t)with.scale & 0x3f;
    bare->core.csrs[TC_CSR_FP_CTL].bits = with.nanoo ? TC_FP_NANOO : 0;
}

static bool agrees(const bare_core *bare, setting with, uint32_t x, bare_result actual,
                   bare_result expected)
{
    return (actual.bits == expected.bits && actual.flags == expected.flags) ||
           CHECK_THAT(false,
                      "%s of %#x, format %#x, scale %d, nanoo %d: %#llx with flags %u, not "
                      "%#llx with %u",
                      bare->op.form->name, x, with.format, with.scale, with.nanoo,
                      (unsigned long long)actual.bits, actual.flags,
                      (unsigned long long)expected.bits, expected.flags);
}

/* The other lanes hold zeros, so that the flags are those of one value. */
static bool quarters_agree(setting with)
{
    bare_core pair, four;
    start(&pair, "f8v2tof16", with);
    start(&four, "f8v4tof16", with);
    for (uint32_t x = 0; x < 256; x++) {
        bare_result expected = expect_half(with, x);
        for (unsigned lane = 0; lane < 4; lane++, expected.bits <<= 16)
            if (!agrees(&four, with, x, bare_core_run(&four, x << 8 * lane, 0), expected) ||
                (lane < 2 &&
                 !agrees(&pair, with, x, bare_core_run(&pair, x << 8 * lane, 0), expected)))
                return false;
    }
    return true;
}

/* The pair takes each half beside a zero, which shows its flags, and the wide form takes eight. */
static bool halves_agree(setting with)
{
    bare_core pair, eight;
    start(&pair, "f16v2tof8", with);
    start(&eight, "f16v8tof8", with);
    for (uint32_t first = 0; first < 65536; first += 8) {
        uint64_t halves[2] = {0};
        bare_result all = {0};
        for (uint32_t lane = 0, x = first; lane < 8; lane++, x++) {
            bare_result one = expect_quarter(with, x);
            halves[lane / 4] |= (uint64_t)x << 16 * (lane % 4);
            all.bits |= one.bits << 8 * lane;
            all.flags |= one.flags;
            one.bits = one.bits * 0x10001 << 8 * (lane % 2);
            if (!agrees(&pair, with, x, bare_core_run(&pair, x << 16 * (lane % 2), 0), one))
                return false;
        }
        if (!agrees(&eight, with, first, bare_core_run(&eight, halves[0], halves[1]), all))
            return false;
    }
    return true;
}

static bool holds_at_every_setting(bool (*holds)(setting with))
{
    for (int scale = -32; scale < 32; scale++)
        for (unsigned i = 0; i < 4; i++)
            if (!holds((setting){i / 2 ? TC_F143 : TC_F152, scale, i % 2}))
                return false;
    return true;
}

TEST(every_quarter_becomes_the_half_that_the_model_gives)
{
    CHECK(holds_at_every_setting(quarters_agree));
}

TEST(every_half_becomes_the_quarter_that_the_model_gives)
{
    CHECK(holds_at_every_setting(halves_agree));
}

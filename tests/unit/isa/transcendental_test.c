/* Examples of the transcendental functions, and their values against the host's long doubles. */
#include "engine/isa/instructions/float_math.h"
#include "engine/support/random.h"
#include "tests/unit/isa/bare_core.h"
#include "tests/unit/isa/examples.h"
#include "tests/unit/isa/float_oracle.h"

#include <math.h>

/* clang-format off */
static const tc_example float_functions[] = {
    {"f32exp $a4, $a0", "a0=0x3f800000", "a4=0x402df854 cycles=3 note=yes"},
    /* The manual has no special case for a result that happens to be exact. */
    {"f32exp $a4, $azero", "FP_CTL=7", "a4=0x3f800000 note=yes"},
    {"f32exp $a4, $a0", "a0=0x807fffff", "a4=0x3f800000 note=yes"},
    /* 89 overflows and 100 does so beyond doubt. Likewise -87.5 and -100 underflow. */
    {"f32exp $a4, $a0", "a0=0x42b20000", "a4=0x7f800000 FP_STS=4 note=yes"},
    {"f32exp $a4, $a0", "a0=0x42c80000 FP_CTL=0x100000", "a4=0x7f800000 FP_STS=4"},
    {"f32exp $a4, $a0", "a0=0x42c80000 FP_CTL=4", "a4=0x7f800000 FP_STS=4 finding=fp-exception"},
    {"f32exp $a4, $a0", "a0=0xc2af0000", "a4=0 note=yes"},
    {"f32exp $a4, $a0", "a0=0xc2c80000", "a4=0"},
    {"f32exp $a4, $a0", "a0=0x7f800000", "a4=0x7f800000"},
    {"f32exp $a4, $a0", "a0=0xff800000", "a4=0"},
    {"f32exp $a4, $a0", "a0=0xffc00001", "a4=0x7fd9c07e"},
    {"f32exp $a4, $a0", "a0=0x7f800001", "a4=0x7fd9c07e FP_STS=1"},
    {"f32exp $a4, $a0", "a0=0x3f80000? a4=0", "a4=0x????????"},
    {"f32exp2 $a4, $a0", "a0=0x3f000000", "a4=0x3fb504f3 cycles=3 note=yes"},
    {"f32exp2 $a4, $a0", "a0=0xc2fc0000", "a4=0x00800000 note=yes"},
    {"f32exp2 $a4, $a0", "a0=0xc2fe0000", "a4=0 note=yes"},
    {"f32exp2 $a4, $a0", "a0=0x43000000", "a4=0x7f800000 FP_STS=4 note=yes"},
    {"f32exp2 $a4, $a0", "a0=0x7f800000", "a4=0x7f800000"},
    {"f32ln $a4, $a0", "a0=0x40000000", "a4=0x3f317218 cycles=6 note=yes"},
    {"f32ln $a4, $a0", "a0=0x3f800000", "a4=0"},
    {"f32ln $a4, $a0", "a0=0x80000001", "a4=0xff800000 FP_STS=2"},
    {"f32ln $a4, $a0", "a0=0xbf800000", "a4=0x7fd9c07e FP_STS=1"},
    {"f32ln $a4, $a0", "a0=0x7f800000", "a4=0x7f800000"},
    {"f32log2 $a4, $a0", "a0=0x41200000", "a4=0x40549a78 cycles=6 note=yes"},
    {"f32log2 $a4, $a0", "a0=0x3e000000", "a4=0xc0400000 note=yes"},
    {"f32log2 $a4, $a0", "a0=0", "a4=0xff800000 FP_STS=2"},
    {"f32log2 $a4, $a0", "a0=0xff800000", "a4=0x7fd9c07e FP_STS=1"},
    {"f32sigm $a4, $a0", "a0=0x3f800000", "a4=0x3f3b26a8 cycles=5 note=yes"},
    {"f32sigm $a4, $a0", "a0=0xb37fffff", "a4=0x3f000000"},
    {"f32sigm $a4, $a0", "a0=0x418fffff", "a4=0x3f800000 note=yes"},
    {"f32sigm $a4, $a0", "a0=0x41900000", "a4=0x3f800000"},
    {"f32sigm $a4, $a0", "a0=0xff800000", "a4=0"},
    {"f32tanh $a4, $a0", "a0=0xbf800000", "a4=0xbf42f7d6 cycles=5 note=yes"},
    {"f32tanh $a4, $a0", "a0=0x80000001", "a4=0x80000000"},
    {"f32tanh $a4, $a0", "a0=0xff800000", "a4=0xbf800000 note=yes"},
};
TEST_EXAMPLES(float_functions)

static const tc_example half_functions[] = {
    {"f16v2exp $a4, $a0", "a0=0x00003c00 FP_CTL=7", "a4=0x3c004170 cycles=2"},
    {"f16v2exp $a4, $a0", "a0=0xfbff4a00", "a4=0x00007bff FP_STS=4"},
    {"f16v2exp $a4, $a0", "a0=0xfbff4a00 FP_CTL=0x100000", "a4=0x00007ece FP_STS=5"},
    {"f16v2exp $a4, $a0", "a0=0x7e00fc00", "a4=0x7ece7ece FP_STS=1"},
    {"f16v2exp $a4, $a0", "a0=0x????3c00", "a4=0x????4170"},
    {"f16v2exp $a4, $a0", "a0=0x3c00 FP_CTL=0x80000 PRNG_0_0=1", "a4=0x3c004170 PRNG_0_0=1"},
    /* 2^-24 is the least half, and 2^-25 is a tie. */
    {"f16v2exp2 $a4, $a0", "a0=0xce40ce00", "a4=0x00000001 cycles=2"},
    {"f16v2ln $a4, $a0", "a0=0x3c004000", "a4=0x0000398c cycles=2"},
    {"f16v2ln $a4, $a0", "a0=0x3c008000", "a4=0x0000fbff FP_STS=2"},
    {"f16v2ln $a4, $a0", "a0=0x3c000000 FP_CTL=0x100000", "a4=0x00007ece FP_STS=2"},
    {"f16v2log2 $a4, $a0", "a0=0x80010001", "a4=0x7ecece00 FP_STS=1 cycles=2"},
    {"f16v2sigm $a4, $a0", "a0=0x00003c00", "a4=0x380039d9 cycles=2 note=yes"},
    {"f16v2sigm $a4, $a0", "a0=0xd6904c80", "a4=0x00003c00"},
    {"f16v2sigm $a4, $a0", "a0=0x7c008000", "a4=0x7ece3800 FP_STS=1"},
    {"f16v2tanh $a4, $a0", "a0=0x8000bc00", "a4=0x8000ba18 cycles=1"},
};
TEST_EXAMPLES(half_functions)
/* clang-format on */

static long double sigmoid(long double x)
{
    return 1 / (1 + expl(-x));
}

typedef struct {
    const char *float_name, *half_name;
    long double (*compute)(long double x);
    float edge; /* near which the result, or the way to it, changes its nature */
} function;

static const function functions[] = {
    {"f32exp", "f16v2exp", expl, 88.72284F},
    {"f32exp2", "f16v2exp2", exp2l, 126},
    {"f32ln", "f16v2ln", logl, 1},
    {"f32log2", "f16v2log2", log2l, 1.4142135F},
    {"f32sigm", "f16v2sigm", sigmoid, 87.33655F},
    {"f32tanh", "f16v2tanh", tanhl, 0.1732868F},
};

/* For an operand that is not an infinite float. */
static oracle_result expect(const function *f, unsigned width, uint32_t bits, bool nanoo)
{
    const oracle_number x = oracle_operand(width, bits);
    if (x.kind != ORACLE_FINITE)
        return oracle_write(width, x, nanoo);
    const long double size = ldexpl((long double)(uint64_t)x.digits, x.power);
    const long double y = f->compute(x.is_negative ? -size : size);
    if (isnan(y))
        return oracle_write(width, (oracle_number){ORACLE_NAN, .flags = TC_FP_INVALID}, nanoo);
    if (isinf(y) && size == 0) {
        const uint32_t lowest = width == 32 ? 0xff800000 : nanoo ? 0x7ece : 0xfbff;
        return (oracle_result){lowest, TC_FP_DIVIDE_BY_ZERO, true};
    }
    int power;
    const long double fraction = frexpl(fminl(fabsl(y), 0x1p200L), &power);
    const oracle_number exact = {ORACLE_FINITE, signbit(y) != 0, (uint64_t)ldexpl(fraction, 64),
                                 TC_MAX(power, -200) - 64, 0};
    return oracle_write(width, exact, nanoo);
}

static bool agrees(bare_core *bare, uint32_t x, oracle_result expected)
{
    const bare_result actual = bare_core_run(bare, x, 0);
    return (actual.bits == expected.bits && actual.flags == expected.flags) ||
           CHECK_THAT(false, "%s of %#x gave %#x with flags %u, not %#x with %u",
                      bare->op.form->name, x, (uint32_t)actual.bits, actual.flags, expected.bits,
                      expected.flags);
}

static bool halves_agree(const function *f, bool nanoo)
{
    bare_core bare;
    bare_core_start(&bare, f->half_name);
    bare.core.csrs[TC_CSR_FP_CTL].bits = nanoo ? TC_FP_NANOO : 0;
    for (uint32_t x = 0; x < 65536; x++) {
        oracle_result expected = expect(f, 16, x, nanoo);
        expected.bits *= 0x10001;
        if (!agrees(&bare, x * 0x10001, expected))
            return false;
    }
    return true;
}

TEST(every_function_of_every_half_is_correctly_rounded)
{
    for (size_t i = 0; i < 2 * TC_COUNT(functions); i++)
        CHECK(halves_agree(&functions[i / 2], i % 2));
}

/* Any bits, a value of moderate size, a neighbour of a power of two, or one of the edge. */
static uint32_t draw(tc_random *random, float edge)
{
    const uint32_t any = (uint32_t)tc_random_next(random), near = tc_random_below(random, 64);
    const uint32_t kinds[] = {any, (any & 0x87ffffff) + 0x3b800000,
                              (any & 0xff800000) + near % 8 - 4,
                              (any & 0x80000000) + tc_f32_bits(edge) + near - 32};
    return kinds[tc_random_below(random, TC_COUNT(kinds))];
}

static bool floats_agree(const function *f)
{
    bare_core bare;
    bare_core_start(&bare, f->float_name);
    tc_random random = {1};
    for (size_t i = 0; i < 40000; i++) {
        const uint32_t x = draw(&random, f->edge);
        if (!isinf(tc_f32_value(x)) && !agrees(&bare, x, expect(f, 32, x, false)))
            return false;
    }
    return true;
}

TEST(functions_of_floats_give_the_nearest_float)
{
    for (size_t i = 0; i < TC_COUNT(functions); i++)
        CHECK(floats_agree(&functions[i]));
}

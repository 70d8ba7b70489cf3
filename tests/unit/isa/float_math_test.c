/* The simulator's arithmetic against the oracle, on values that crowd around the edges. */
#include "engine/isa/instructions/float_math.h"

#include "engine/isa/instructions/float_pair.h"
#include "engine/support/random.h"
#include "tests/unit/isa/float_oracle.h"
#include "tests/unit/test.h"

enum { N_DRAWS = 40000 };

/* The exponent is extreme, near that of `other`, or anything. So is the fraction, which often has a
 * run of equal digits at its end, to make ties. */
static uint32_t draw(tc_random *random, unsigned width, uint32_t other)
{
    const unsigned fraction_bits = width == 16 ? 10 : 23;
    const uint32_t any = (uint32_t)tc_random_next(random), near = tc_random_below(random, 5) - 2;
    const uint32_t bias = width == 16 ? 15 : 127, others = other >> fraction_bits;
    const uint32_t fields[] = {near,        others + near,        others - fraction_bits + near,
                               bias + near, bias - others + near, 3 * bias - others + near,
                               any >> 24};
    const uint32_t tail = (UINT32_C(1) << tc_random_below(random, fraction_bits + 1)) - 1;
    const uint32_t fractions[] = {near, other + near, any & ~tail, any | tail, any};
    const uint32_t field = fields[tc_random_below(random, TC_COUNT(fields))] & (2 * bias + 1);
    const uint32_t fraction = fractions[tc_random_below(random, TC_COUNT(fractions))];
    return tc_random_below(random, 2) << (width - 1) | field << fraction_bits |
           fraction % (UINT32_C(1) << fraction_bits);
}

typedef struct {
    unsigned width;
    uint32_t x, y, z;
    tc_fpu fpu;
} trial;

/* Also clears the flags for the next operation. */
static bool agrees(trial *t, const char *name, uint32_t bits, oracle_result expected)
{
    const uint32_t flags = t->fpu.met & (TC_FP_INVALID | TC_FP_DIVIDE_BY_ZERO | TC_FP_OVERFLOW);
    t->fpu.met = 0;
    return CHECK_THAT(bits == expected.bits && flags == expected.flags,
                      "%s of %#x, %#x and %#x gave %#x with flags %u, not %#x with %u", name, t->x,
                      t->y, t->z, bits, flags, expected.bits, expected.flags);
}

static bool rounds(trial *t, const char *name, uint32_t bits, oracle_number exact)
{
    return agrees(t, name, bits, oracle_write(t->width, exact, t->fpu.nanoo));
}

static void try_many(unsigned width, bool (*holds)(trial *t))
{
    tc_random random = {width};
    for (size_t i = 0; i < N_DRAWS; i++) {
        trial t = {.width = width, .fpu.nanoo = i % 2};
        t.x = draw(&random, width, (uint32_t)tc_random_next(&random));
        t.y = draw(&random, width, t.x);
        t.z = draw(&random, width, t.y);
        if (!holds(&t))
            return;
    }
}

static bool float_arithmetic_holds(trial *t)
{
    const oracle_number x = oracle_operand(32, t->x), y = oracle_operand(32, t->y);
    return rounds(t, "sum", tc_f32_add(&t->fpu, t->x, t->y), oracle_add(x, y)) &&
           rounds(t, "product", tc_f32_multiply(&t->fpu, t->x, t->y), oracle_multiply(x, y)) &&
           rounds(t, "quotient", tc_f32_divide(&t->fpu, t->x, t->y), oracle_divide(x, y)) &&
           rounds(t, "root", tc_f32_root(&t->fpu, t->x), oracle_root(x)) &&
           rounds(t, "inverse root", tc_f32_inverse_root(&t->fpu, t->x),
                  oracle_divide((oracle_number){.digits = 1}, oracle_root(x)));
}

TEST(float_arithmetic_is_correctly_rounded)
{
    try_many(32, float_arithmetic_holds);
}

static bool is_normal_or_zero(uint32_t x)
{
    return tc_fp_is_finite(32, x) && tc_fp_flush(32, x) == x;
}

/* Lane 0 is x with y, and lane 1 is z with y. */
static bool pair_holds(trial *t)
{
    static tc_core core;
    const tc_op op = {.from = {0, 2, 4}};
    const uint32_t left[] = {t->x, t->z};
    core.registers[2].bits = t->x;
    core.registers[3].bits = t->z;
    core.registers[4].bits = core.registers[5].bits = t->y;
    for (tc_pair_operation kind = TC_PAIR_ADD; kind <= TC_PAIR_MULTIPLY; kind++) {
        const bool is_done = tc_pair_compute(&core, &op, kind, 2);
        bool is_plain = is_normal_or_zero(t->y);
        for (size_t i = 0; i < 2; i++) {
            const oracle_number x = oracle_operand(32, left[i]);
            const oracle_number y =
                oracle_operand(32, t->y ^ (kind == TC_PAIR_SUBTRACT ? 1u << 31 : 0));
            const oracle_result expected = oracle_write(
                32, kind == TC_PAIR_MULTIPLY ? oracle_multiply(x, y) : oracle_add(x, y), false);
            is_plain &= is_normal_or_zero(left[i]) && !expected.flags && expected.bits << 1;
            if (is_done && !(agrees(t, "lane", core.registers[i].bits, expected) &&
                             CHECK(!core.registers[i].unknown)))
                return false;
        }
        const uint32_t spoilt = 2 + t->x % 4;
        core.registers[spoilt].unknown = 1u << t->y % 32;
        const bool takes_unknown = tc_pair_compute(&core, &op, kind, 2);
        core.registers[spoilt].unknown = 0;
        if (!CHECK(is_done || !is_plain) || !CHECK(!takes_unknown))
            return false;
    }
    return true;
}

TEST(the_quick_path_for_floats_is_exact_and_declines_only_rare_values)
{
    try_many(32, pair_holds);
}

static bool half_arithmetic_holds(trial *t)
{
    const oracle_number x = oracle_operand(16, t->x), y = oracle_operand(16, t->y);
    return rounds(t, "sum", tc_f32_to_f16(&t->fpu, tc_f16_add(&t->fpu, t->x, t->y)),
                  oracle_add(x, y)) &&
           rounds(t, "product", tc_f32_to_f16(&t->fpu, tc_f16_multiply(&t->fpu, t->x, t->y)),
                  oracle_multiply(x, y));
}

TEST(half_arithmetic_is_correctly_rounded)
{
    try_many(16, half_arithmetic_holds);
}

static bool dot_product_holds(trial *t)
{
    const oracle_number x = oracle_operand(16, t->x), y = oracle_operand(16, t->y);
    const oracle_number z = oracle_operand(16, t->z);
    const oracle_result expected =
        oracle_write(32, oracle_add(oracle_multiply(x, y), oracle_multiply(z, z)), false);
    const uint32_t bits = tc_f16_dot(&t->fpu, t->x | t->z << 16, t->y | t->z << 16);
    return CHECK_EQUAL(!(t->fpu.met & TC_MET_INEXACT_DOT), expected.is_exact) &&
           agrees(t, "dot product", bits, expected);
}

TEST(a_dot_product_is_rounded_once_and_says_so)
{
    try_many(16, dot_product_holds);
}

static oracle_result integer_of(oracle_number x, int64_t least, int64_t most)
{
    x = oracle_whole(x, 0);
    const bool is_small = x.kind == ORACLE_FINITE && x.power < 32;
    const int64_t value = is_small ? (int64_t)(x.digits << x.power) * (x.is_negative ? -1 : 1) : 0;
    if (is_small && value >= least && value <= most)
        return (oracle_result){.bits = (uint32_t)value};
    return (oracle_result){.bits = (uint32_t)least, .flags = TC_FP_INVALID};
}

static bool rounding_holds(trial *t)
{
    /* Most draws are moved to where halves and integers have their edges. */
    if (t->y % 4 != 0)
        t->x = (t->x & 0x807fffff) | (100 + t->z % 61) << 23;
    const oracle_number x = oracle_operand(32, t->x);
    for (uint32_t mode = 0; mode <= TC_ROUND_AWAY; mode++)
        if (!rounds(t, "whole number", tc_f32_round(&t->fpu, t->x, mode), oracle_whole(x, mode)))
            return false;
    return agrees(t, "half", tc_f32_to_f16(&t->fpu, t->x), oracle_write(16, x, t->fpu.nanoo)) &&
           agrees(t, "int", tc_f32_to_integer(&t->fpu, t->x, TC_INT),
                  integer_of(x, INT32_MIN, INT32_MAX)) &&
           agrees(t, "uint", tc_f32_to_integer(&t->fpu, t->x, TC_UINT),
                  integer_of(x, 0, UINT32_MAX));
}

TEST(floats_round_to_halves_and_integers)
{
    try_many(32, rounding_holds);
}

TEST(every_half_widens_exactly)
{
    for (trial t = {.width = 32}; t.x <= 0xffff; t.x++)
        if (!rounds(&t, "float", tc_f16_to_f32(&t.fpu, t.x), oracle_read(16, t.x)) ||
            !rounds(&t, "operand", tc_f16_widen(&t.fpu, t.x), oracle_operand(16, t.x)))
            return;
}

static oracle_number extreme_of(oracle_number x, oracle_number y, int direction)
{
    if (x.flags || y.flags)
        return x.flags ? x : y;
    if (x.kind == ORACLE_NAN || y.kind == ORACLE_NAN)
        return x.kind == ORACLE_NAN ? y : x;
    const int order = oracle_compare(x, y);
    return (order != 0 ? order : y.is_negative - x.is_negative) == direction ? x : y;
}

static oracle_number clamp_of(oracle_number x, oracle_number lower, oracle_number upper)
{
    if (x.kind == ORACLE_NAN || lower.kind == ORACLE_NAN || upper.kind == ORACLE_NAN)
        return (oracle_number){.kind = ORACLE_NAN, .flags = x.flags | lower.flags | upper.flags};
    return oracle_compare(x, upper) > 0 ? upper : extreme_of(x, lower, 1);
}

/* A choice keeps a half infinity, which no rounding gives. */
static bool chooses(trial *t, const char *name, uint32_t bits, oracle_number chosen)
{
    if (t->width == 16 && chosen.kind == ORACLE_INFINITE)
        return agrees(t, name, bits, (oracle_result){.bits = chosen.is_negative ? 0xfc00 : 0x7c00});
    return rounds(t, name, bits, chosen);
}

static bool order_holds(trial *t)
{
    const unsigned width = t->width;
    const oracle_number x = oracle_read(width, t->x), y = oracle_read(width, t->y);
    const uint32_t relations[] = {TC_LESS, TC_EQUAL, TC_GREATER};
    oracle_result relation = {.bits = TC_UNORDERED, .flags = TC_FP_INVALID};
    if (x.kind != ORACLE_NAN && y.kind != ORACLE_NAN)
        relation = (oracle_result){.bits = relations[oracle_compare(x, y) + 1]};
    return agrees(t, "relation", tc_fp_relate(&t->fpu, width, t->x, t->y), relation) &&
           chooses(t, "minimum", tc_fp_choose(&t->fpu, width, TC_LESS, t->x, t->y),
                   extreme_of(x, y, -1)) &&
           chooses(t, "maximum", tc_fp_choose(&t->fpu, width, TC_GREATER, t->x, t->y),
                   extreme_of(x, y, 1)) &&
           chooses(t, "clamp", tc_fp_clamp(&t->fpu, width, t->x, t->y, t->z),
                   clamp_of(x, y, oracle_read(width, t->z)));
}

TEST(comparisons_and_choices_follow_the_order_of_values)
{
    try_many(16, order_holds);
    try_many(32, order_holds);
}

/* The integer arithmetic of section 3.7.4 of the ISA manual, and the copy from an aux register. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/word.h"

static const uint32_t sign_bit = UINT32_C(1) << 31;

static void add(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_add(tc_get(core, op, 1), tc_get(core, op, 2)));
}

static void sub(tc_core *core, const tc_op *op)
{
    const tc_word difference = tc_word_subtract(tc_get(core, op, 1), tc_get(core, op, 2));
    tc_put(core, op, 0, tc_word_cancel(op, difference));
}

/* When the condition is unknown, only the bits in which both choices agree are known. */
TC_ALWAYS_INLINE tc_word choose(tc_word condition, tc_word if_set, tc_word if_zero)
{
    tc_word chosen = condition.bits ? if_set : if_zero;
    if (!TC_LIKELY(!condition.unknown) && !tc_word_least(condition))
        chosen.unknown = if_set.unknown | if_zero.unknown | (if_set.bits ^ if_zero.bits);
    return chosen;
}

static uint32_t unknown_in_product(tc_word a, tc_word b)
{
    tc_word sum = tc_word_known(0);
    for (uint32_t bit = 0; bit < 32; bit++)
        sum = tc_word_add(sum, choose(tc_word_mask(b, UINT32_C(1) << bit),
                                      tc_word_shift_left(a, bit), tc_word_known(0)));
    return sum.unknown;
}

static void mul(tc_core *core, const tc_op *op)
{
    const tc_word a = tc_get(core, op, 1), b = tc_get(core, op, 2);
    const uint32_t unknown = TC_LIKELY(!(a.unknown | b.unknown)) ? 0 : unknown_in_product(a, b);
    tc_put(core, op, 0, (tc_word){a.bits * b.bits, unknown});
}

/* Clearing the sign makes 0 of the most negative number, as the manual has it. */
static void absolute(tc_core *core, const tc_op *op)
{
    const tc_word word = tc_get(core, op, 1);
    const tc_word negated = tc_word_subtract(tc_word_known(0), word);
    const tc_word size = choose(tc_word_mask(word, sign_bit), negated, word);
    tc_put(core, op, 0, tc_word_mask(size, ~sign_bit));
}

static void movz(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, choose(tc_get(core, op, 1), tc_get(core, op, 2), tc_get(core, op, 0)));
}

static void atom(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_get(core, op, 1));
}

/* One known bit that differs settles it. */
TC_ALWAYS_INLINE tc_word differ(tc_word a, tc_word b)
{
    const uint32_t unknown = a.unknown | b.unknown;
    return (tc_word){a.bits != b.bits, unknown && !((a.bits ^ b.bits) & ~unknown)};
}

TC_ALWAYS_INLINE tc_word is_below(tc_word a, tc_word b)
{
    const bool may_be = tc_word_least(a) < tc_word_most(b);
    const bool must_be = tc_word_most(a) < tc_word_least(b);
    return (tc_word){a.bits < b.bits, may_be != must_be};
}

TC_ALWAYS_INLINE tc_word is_below_signed(tc_word a, tc_word b)
{
    return is_below((tc_word){a.bits ^ sign_bit, a.unknown},
                    (tc_word){b.bits ^ sign_bit, b.unknown});
}

static void cmpeq(tc_core *core, const tc_op *op)
{
    const tc_word unequal = tc_word_cancel(op, differ(tc_get(core, op, 1), tc_get(core, op, 2)));
    tc_put(core, op, 0, (tc_word){!unequal.bits, unequal.unknown});
}

static void cmpne(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_cancel(op, differ(tc_get(core, op, 1), tc_get(core, op, 2))));
}

static void cmpult(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_cancel(op, is_below(tc_get(core, op, 1), tc_get(core, op, 2))));
}

static void cmpslt(tc_core *core, const tc_op *op)
{
    const tc_word below = is_below_signed(tc_get(core, op, 1), tc_get(core, op, 2));
    tc_put(core, op, 0, tc_word_cancel(op, below));
}

static void minimum(tc_core *core, const tc_op *op)
{
    const tc_word a = tc_get(core, op, 1), b = tc_get(core, op, 2);
    tc_put(core, op, 0, choose(is_below_signed(a, b), a, b));
}

static void maximum(tc_core *core, const tc_op *op)
{
    const tc_word a = tc_get(core, op, 1), b = tc_get(core, op, 2);
    tc_put(core, op, 0, choose(is_below_signed(b, a), a, b));
}

/* Only five bits of the count are used. If they are unknown, only a zero keeps its value. */
TC_ALWAYS_INLINE void shift(tc_core *core, const tc_op *op, tc_word (*by)(tc_word, uint32_t))
{
    const tc_word word = tc_get(core, op, 1), count = tc_word_mask(tc_get(core, op, 2), 31);
    tc_word shifted = by(word, count.bits);
    if (!TC_LIKELY(!count.unknown) && tc_word_most(word))
        shifted.unknown = UINT32_MAX;
    tc_put(core, op, 0, shifted);
}

static void shl(tc_core *core, const tc_op *op)
{
    shift(core, op, tc_word_shift_left);
}

static void shr(tc_core *core, const tc_op *op)
{
    shift(core, op, tc_word_shift_right);
}

static void shrs(tc_core *core, const tc_op *op)
{
    shift(core, op, tc_word_shift_signed);
}

/* clang-format off */
#define ROW(name, execute, meaning, ...) \
    {name, {TC_M_OUT(1), __VA_ARGS__}, TC_ON_BOTH, 1, execute, meaning}
#define REGISTER_OR(number, bits, name, execute, meaning) \
    ROW(name, execute, meaning, TC_M(1), TC_M(1)),        \
    ROW(name, execute, meaning, TC_M(1), number(bits))
#define REGISTER_OR_16_BITS(name, execute, meaning)       \
    REGISTER_OR(TC_SIMM, 16, name, execute, meaning),     \
    ROW(name, execute, meaning, TC_M(1), TC_ZIMM(16))

static const char subtracts[] = "Subtracts the second source from the first.";

static const tc_form forms[] = {
    ROW("abs", absolute, "Gives the absolute value, or 0 for the most negative number.", TC_M(1)),
    REGISTER_OR_16_BITS("add", add, "Adds."),
    {"atom", {TC_M_OUT(1), TC_A(1)}, TC_ON_WORKER, 1, atom,
     "Copies an aux register to a main register."},
    REGISTER_OR_16_BITS("cmpeq", cmpeq, "Gives 1 if the sources are equal, and otherwise 0."),
    ROW("cmpne", cmpne, "Gives 1 if the sources differ, and otherwise 0.", TC_M(1), TC_M(1)),
    REGISTER_OR(TC_SIMM, 16, "cmpslt", cmpslt,
                "Gives 1 if the first source is less, as a signed number, and otherwise 0."),
    REGISTER_OR(TC_ZIMM, 16, "cmpult", cmpult,
                "Gives 1 if the first source is less, as an unsigned number, and otherwise 0."),
    REGISTER_OR_16_BITS("max", maximum, "Gives the greater of two signed numbers."),
    REGISTER_OR_16_BITS("min", minimum, "Gives the smaller of two signed numbers."),
    {"movz", {TC_M_BOTH(1, NULL), TC_M(1), TC_M(1)}, TC_ON_BOTH, 1, movz,
     "Copies the third operand to the first if the second is not zero."},
    REGISTER_OR(TC_SIMM, 16, "mul", mul, "Multiplies, and keeps the low 32 bits."),
    REGISTER_OR(TC_ZIMM, 12, "shl", shl, "Shifts left by the count modulo 32."),
    REGISTER_OR(TC_ZIMM, 12, "shr", shr,
                "Shifts right by the count modulo 32, filling with zeros."),
    REGISTER_OR(TC_ZIMM, 12, "shrs", shrs,
                "Shifts right by the count modulo 32, keeping the sign."),
    ROW("sub", sub, subtracts, TC_M(1), TC_M(1)),
    ROW("sub", sub, subtracts, TC_SIMM(16), TC_M(1)),
    ROW("sub", sub, subtracts, TC_ZIMM(16), TC_M(1)),
};
/* clang-format on */

const tc_form_family tc_integer_forms = {"Integers", TC_COUNT(forms), forms};

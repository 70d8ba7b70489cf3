/* The bitwise logic and the bit counts of section 3.7.1 of the ISA manual. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/word.h"

enum { COUNT_BITS = 0x3f }; /* enough for a count of 0 to 32 */

static void set_number(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_known(op->numbers[1]));
}

static void and_word(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_and(tc_get(core, op, 1), tc_get(core, op, 2)));
}

static void andc_word(tc_core *core, const tc_op *op)
{
    const tc_word result = tc_word_and(tc_get(core, op, 1), tc_word_not(tc_get(core, op, 2)));
    tc_put(core, op, 0, tc_word_cancel(op, result));
}

static void or_word(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_or(tc_get(core, op, 1), tc_get(core, op, 2)));
}

static void not_word(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, tc_word_not(tc_get(core, op, 1)));
}

TC_ALWAYS_INLINE tc_word exclusive_or(tc_word a, tc_word b)
{
    return (tc_word){a.bits ^ b.bits, a.unknown | b.unknown};
}

static void xor_word(tc_core *core, const tc_op *op)
{
    const tc_word result = exclusive_or(tc_get(core, op, 1), tc_get(core, op, 2));
    tc_put(core, op, 0, tc_word_cancel(op, result));
}

static void xnor_word(tc_core *core, const tc_op *op)
{
    const tc_word result = exclusive_or(tc_get(core, op, 1), tc_get(core, op, 2));
    tc_put(core, op, 0, tc_word_cancel(op, tc_word_not(result)));
}

/* Pairs are aligned, so the lower result cannot land on an upper source. */
static void and_pair(tc_core *core, const tc_op *op)
{
    for (size_t i = 0; i < 2; i++)
        tc_put_part(core, op, 0, i,
                    tc_word_and(tc_get_part(core, op, 1, i), tc_get_part(core, op, 2, i)));
}

static void andc_pair(tc_core *core, const tc_op *op)
{
    for (size_t i = 0; i < 2; i++) {
        const tc_word kept = tc_word_not(tc_get_part(core, op, 2, i));
        tc_put_part(core, op, 0, i,
                    tc_word_cancel(op, tc_word_and(tc_get_part(core, op, 1, i), kept)));
    }
}

static void or_pair(tc_core *core, const tc_op *op)
{
    for (size_t i = 0; i < 2; i++)
        tc_put_part(core, op, 0, i,
                    tc_word_or(tc_get_part(core, op, 1, i), tc_get_part(core, op, 2, i)));
}

static void not_pair(tc_core *core, const tc_op *op)
{
    for (size_t i = 0; i < 2; i++)
        tc_put_part(core, op, 0, i, tc_word_not(tc_get_part(core, op, 1, i)));
}

static uint32_t mirror_each_byte(uint32_t bits)
{
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

static void bitrev8(tc_core *core, const tc_op *op)
{
    const tc_word word = tc_get(core, op, 1);
    tc_put(core, op, 0, (tc_word){mirror_each_byte(word.bits), mirror_each_byte(word.unknown)});
}

static uint32_t leading_zeros(uint32_t bits)
{
    return bits ? (uint32_t)__builtin_clz(bits) : 32;
}

/* Unknown bits below the first that is surely set do not matter. */
static tc_word count_leading_zeros(tc_word word)
{
    const bool is_known = leading_zeros(tc_word_least(word)) == leading_zeros(tc_word_most(word));
    return (tc_word){leading_zeros(word.bits), is_known ? 0 : COUNT_BITS};
}

static void clz(tc_core *core, const tc_op *op)
{
    tc_put(core, op, 0, count_leading_zeros(tc_get(core, op, 1)));
}

static void cms(tc_core *core, const tc_op *op)
{
    const tc_word word = tc_get(core, op, 1);
    const tc_word unlike_next = exclusive_or(word, tc_word_shift_left(word, 1));
    tc_put(core, op, 0, count_leading_zeros(tc_word_or(unlike_next, tc_word_known(1))));
}

static void popc(tc_core *core, const tc_op *op)
{
    const tc_word word = tc_get(core, op, 1);
    tc_put(core, op, 0,
           (tc_word){(uint32_t)__builtin_popcount(word.bits), word.unknown ? COUNT_BITS : 0});
}

/* clang-format off */
#define MAIN(name, execute, meaning, ...) \
    {name, {TC_M_OUT(1), __VA_ARGS__}, TC_ON_BOTH, 1, execute, meaning}
#define AUX(name, execute, meaning, size, ...) \
    {name, {TC_A_OUT(size), __VA_ARGS__}, TC_ON_WORKER | TC_AUX, 1, execute, meaning}
#define LOGIC(name, execute, meaning)                          \
    MAIN(name, execute, meaning, TC_M(1), TC_M(1)),            \
    MAIN(name, execute, meaning, TC_M(1), TC_ZIMM(12)),        \
    AUX(name, execute, meaning, 1, TC_A(1), TC_A(1)),          \
    AUX(name, execute, meaning, 1, TC_A(1), TC_ZIMM(12)),      \
    AUX(name, execute, meaning, 1, TC_A(1), TC_IMMZ(12))

static const char either_has[] = "Sets the bits that are set in either source.";
static const char to_number[] = "Sets a register to a number.";

static const tc_form forms[] = {
    LOGIC("and", and_word, "Sets the bits that are set in both sources."),
    AUX("and64", and_pair, "Does `and` on pairs of registers.", 2, TC_A(2), TC_A(2)),
    LOGIC("andc", andc_word, "Copies the first source without the bits that the second has set."),
    AUX("andc64", andc_pair, "Does `andc` on pairs of registers.", 2, TC_A(2), TC_A(2)),
    MAIN("bitrev8", bitrev8, "Reverses the order of the bits within each byte.", TC_M(1)),
    MAIN("clz", clz, "Counts the zero bits above the highest set bit, from 0 to 32.", TC_M(1)),
    MAIN("cms", cms, "Counts how many bits after the sign bit repeat it, from 0 to 31.", TC_M(1)),
    AUX("not", not_word, "Inverts every bit.", 1, TC_A(1)),
    AUX("not64", not_pair, "Inverts every bit of a pair of registers.", 2, TC_A(2)),
    LOGIC("or", or_word, either_has),
    MAIN("or", or_word, either_has, TC_M(1), TC_IMMZ(12)),
    AUX("or64", or_pair, "Does `or` on pairs of registers.", 2, TC_A(2), TC_A(2)),
    MAIN("popc", popc, "Counts the set bits.", TC_M(1)),
    MAIN("setzi", set_number, to_number, TC_ZIMM(20)),
    AUX("setzi", set_number, to_number, 1, TC_ZIMM(20)),
    MAIN("xnor", xnor_word, "Sets the bits in which the sources agree.", TC_M(1), TC_M(1)),
    MAIN("xor", xor_word, "Sets the bits in which the sources differ.", TC_M(1), TC_M(1)),
};
/* clang-format on */

const tc_form_family tc_bit_forms = {"Bits", TC_COUNT(forms), forms};

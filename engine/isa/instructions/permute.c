/* The rolls, shuffles and sorts of section 3.7.1 of the ISA manual. They only move bits about, so
 * the unknown ones move in the same way. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/word.h"

/* `order` has a hex digit for each byte of the result: 0 to 3 name the bytes of the first source,
 * and 4 to 7 those of the second. */
TC_ALWAYS_INLINE uint32_t pick_bytes(uint32_t first, uint32_t second, uint32_t order)
{
    const uint64_t both = (uint64_t)second << 32 | first;
    uint32_t picked = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++)
        picked |= (uint32_t)(both >> 8 * (order >> 4 * i & 7) & 0xff) << 8 * i;
    return picked;
}

TC_ALWAYS_INLINE void permute_bytes(tc_core *core, const tc_op *op, uint32_t order)
{
    const bool has_second = order & 0x4444;
    const tc_word first = tc_get_part(core, op, 1, 0);
    const tc_word second = has_second ? tc_get_part(core, op, 2, 0) : tc_word_known(0);
    tc_put(core, op, 0,
           (tc_word){pick_bytes(first.bits, second.bits, order),
                     pick_bytes(first.unknown, second.unknown, order)});
}

#define BYTE_ORDER_OF(name, order)                   \
    static void name(tc_core *core, const tc_op *op) \
    {                                                \
        permute_bytes(core, op, order);              \
    }

BYTE_ORDER_OF(roll16, 0x5432)
BYTE_ORDER_OF(roll8l, 0x6543)
BYTE_ORDER_OF(roll8r, 0x4321)
BYTE_ORDER_OF(shuf8x8hi, 0x7362)
BYTE_ORDER_OF(shuf8x8lo, 0x5140)
BYTE_ORDER_OF(sort8, 0x3120)
BYTE_ORDER_OF(sort8x8hi, 0x7531)
BYTE_ORDER_OF(sort8x8lo, 0x6420)
BYTE_ORDER_OF(swap8, 0x2301)

/* Each of these two allows the one broadcast that makes it take the first source's other half. */
static void sort4x16hi(tc_core *core, const tc_op *op)
{
    if (op->broadcasts[1] == TC_WHOLE)
        permute_bytes(core, op, 0x7632);
    else
        permute_bytes(core, op, 0x7610);
}

static void sort4x16lo(tc_core *core, const tc_op *op)
{
    if (op->broadcasts[1] == TC_WHOLE)
        permute_bytes(core, op, 0x5410);
    else
        permute_bytes(core, op, 0x5432);
}

TC_ALWAYS_INLINE void pick_words(tc_core *core, const tc_op *op, size_t of_first, size_t of_second)
{
    const tc_word lower = tc_get_part(core, op, 1, of_first);
    const tc_word upper = tc_get_part(core, op, 2, of_second);
    tc_put_part(core, op, 0, 0, lower);
    tc_put_part(core, op, 0, 1, upper);
}

static void roll32(tc_core *core, const tc_op *op)
{
    pick_words(core, op, 1, 0);
}

static void sort4x32hi(tc_core *core, const tc_op *op)
{
    pick_words(core, op, 1, 1);
}

static void sort4x32lo(tc_core *core, const tc_op *op)
{
    pick_words(core, op, 0, 0);
}

/* clang-format off */
#define A_OR(broadcasts) {TC_OPERAND_A, 1, TC_READS, NULL, broadcasts}
#define ON_AUX (TC_ON_WORKER | TC_AUX)
#define OF_HALVES(name, broadcasts, meaning)                                 \
    {#name, {TC_M_OUT(1), TC_M(1), TC_M(1)}, TC_ON_BOTH, 1, name, meaning},  \
    {#name, {TC_A_OUT(1), A_OR(broadcasts), TC_A(1)}, ON_AUX, 1, name, meaning}
#define OF_BYTES(name, meaning)                                              \
    {#name, {TC_M_OUT(1), TC_M(1), TC_M(1)}, TC_ON_BOTH, 1, name, meaning},  \
    {#name, {TC_A_OUT(1), TC_A(1), TC_A(1)}, ON_AUX | TC_IPU21_ONLY, 1, name, meaning}
#define WITHIN_WORD(name, meaning)                                           \
    {#name, {TC_M_OUT(1), TC_M(1)}, TC_ON_BOTH, 1, name, meaning},           \
    {#name, {TC_A_OUT(1), TC_A(1)}, ON_AUX | TC_IPU21_ONLY, 1, name, meaning}
#define OF_WORDS(name, meaning) {#name, {TC_A_OUT(2), TC_A(2), TC_A(2)}, ON_AUX, 1, name, meaning}

/* The meanings list the parts of a result from the lowest up. */
static const tc_form forms[] = {
    OF_HALVES(roll16, 0,
              "Takes the upper half of the first source, then the lower half of the second."),
    OF_WORDS(roll32, "Takes the upper word of the first pair, then the lower word of the second."),
    OF_BYTES(roll8l, "Takes byte 3 of the first source, then bytes 0 to 2 of the second."),
    OF_BYTES(roll8r, "Takes bytes 1 to 3 of the first source, then byte 0 of the second."),
    OF_BYTES(shuf8x8hi, "Takes byte 2 of each source, then byte 3 of each."),
    OF_BYTES(shuf8x8lo, "Takes byte 0 of each source, then byte 1 of each."),
    OF_HALVES(sort4x16hi, 1 << TC_BROADCAST_LOWER, "Takes the upper half of each source."),
    OF_HALVES(sort4x16lo, 1 << TC_BROADCAST_UPPER, "Takes the lower half of each source."),
    OF_WORDS(sort4x32hi, "Takes the upper word of each pair."),
    OF_WORDS(sort4x32lo, "Takes the lower word of each pair."),
    WITHIN_WORD(sort8, "Exchanges the two middle bytes."),
    OF_BYTES(sort8x8hi, "Takes bytes 1 and 3 of the first source, then those of the second."),
    OF_BYTES(sort8x8lo, "Takes bytes 0 and 2 of the first source, then those of the second."),
    WITHIN_WORD(swap8, "Exchanges the two bytes of each half."),
};
/* clang-format on */

const tc_form_family tc_permute_forms = {"Permutations", TC_COUNT(forms), forms};

/* Integer operations on words with unknown bits. A bit of a result is known only if it would be the
 * same whatever those bits held. */
#ifndef TC_ISA_INSTRUCTIONS_WORD_H
#define TC_ISA_INSTRUCTIONS_WORD_H

#include "engine/isa/core/core.h"

TC_ALWAYS_INLINE tc_word tc_word_known(uint32_t bits)
{
    return (tc_word){bits, 0};
}

/* The bits that are surely set, which is also the least that the word could be. */
TC_ALWAYS_INLINE uint32_t tc_word_least(tc_word word)
{
    return word.bits & ~word.unknown;
}

TC_ALWAYS_INLINE uint32_t tc_word_most(tc_word word)
{
    return word.bits | word.unknown;
}

TC_ALWAYS_INLINE tc_word tc_word_not(tc_word word)
{
    return (tc_word){~word.bits, word.unknown};
}

TC_ALWAYS_INLINE tc_word tc_word_and(tc_word a, tc_word b)
{
    return (tc_word){a.bits & b.bits, (a.unknown | b.unknown) & tc_word_most(a) & tc_word_most(b)};
}

TC_ALWAYS_INLINE tc_word tc_word_or(tc_word a, tc_word b)
{
    const uint32_t surely_set = tc_word_least(a) | tc_word_least(b);
    return (tc_word){a.bits | b.bits, (a.unknown | b.unknown) & ~surely_set};
}

TC_ALWAYS_INLINE tc_word tc_word_mask(tc_word word, uint32_t mask)
{
    return (tc_word){word.bits & mask, word.unknown & mask};
}

/* For two words whose fields do not overlap. */
TC_ALWAYS_INLINE tc_word tc_word_join(tc_word a, tc_word b)
{
    return (tc_word){a.bits | b.bits, a.unknown | b.unknown};
}

TC_ALWAYS_INLINE tc_word tc_word_shift_left(tc_word word, uint32_t count)
{
    return (tc_word){word.bits << count, word.unknown << count};
}

TC_ALWAYS_INLINE tc_word tc_word_shift_right(tc_word word, uint32_t count)
{
    return (tc_word){word.bits >> count, word.unknown >> count};
}

TC_ALWAYS_INLINE tc_word tc_word_shift_signed(tc_word word, uint32_t count)
{
    return (tc_word){(uint32_t)((int32_t)word.bits >> count),
                     (uint32_t)((int32_t)word.unknown >> count)};
}

TC_ALWAYS_INLINE tc_word tc_word_extend_sign(tc_word word, uint32_t width_bits)
{
    return tc_word_shift_signed(tc_word_shift_left(word, 32 - width_bits), 32 - width_bits);
}

/* A carry is unknown wherever the least sum and the greatest differ. */
TC_ALWAYS_INLINE tc_word tc_word_add(tc_word a, tc_word b)
{
    tc_word sum = {a.bits + b.bits, a.unknown | b.unknown};
    if (!TC_LIKELY(!sum.unknown))
        sum.unknown |= (tc_word_least(a) + tc_word_least(b)) ^ (tc_word_most(a) + tc_word_most(b));
    return sum;
}

TC_ALWAYS_INLINE tc_word tc_word_subtract(tc_word a, tc_word b)
{
    return tc_word_not(tc_word_add(tc_word_not(a), b));
}

/* Whether both sources are one register, so that their unknown bits are equal. */
TC_ALWAYS_INLINE bool tc_sources_are_one(const tc_op *op)
{
    return op->from[1] == op->from[2];
}

/* A result that comes out the same for any two equal sources, such as that of x - x. */
TC_ALWAYS_INLINE tc_word tc_word_cancel(const tc_op *op, tc_word result)
{
    if (!TC_LIKELY(!result.unknown) && tc_sources_are_one(op))
        result.unknown = 0;
    return result;
}

#endif

/* The quick path for the sum, difference or product of one or two floats, in one vector of the
 * host.
 *
 * The vector holds the registers as a core does, each followed by its unknown bits. Those are zero
 * here, and zeros give zero under all three operations, so the result is stored as it is. */
#ifndef TC_ISA_INSTRUCTIONS_FLOAT_PAIR_H
#define TC_ISA_INSTRUCTIONS_FLOAT_PAIR_H

#include "engine/isa/core/core.h"

typedef float tc_pair_floats __attribute__((vector_size(16)));
typedef int32_t tc_pair_signed __attribute__((vector_size(16)));
typedef uint32_t tc_pair_bits __attribute__((vector_size(16)));
typedef uint64_t tc_pair_words __attribute__((vector_size(16)));

typedef enum { TC_PAIR_ADD, TC_PAIR_SUBTRACT, TC_PAIR_MULTIPLY } tc_pair_operation;

TC_ALWAYS_INLINE tc_pair_floats tc_pair_get(const tc_core *core, size_t first, size_t second,
                                            unsigned count)
{
    uint64_t words[2] = {0};
    memcpy(&words[0], &core->registers[first], sizeof words[0]);
    if (count == 2)
        memcpy(&words[1], &core->registers[second], sizeof words[1]);
    return (tc_pair_floats)(tc_pair_words){words[0], words[1]};
}

TC_ALWAYS_INLINE tc_pair_bits tc_pair_magnitudes(tc_pair_floats pair)
{
    return (tc_pair_bits)pair & (tc_pair_bits){INT32_MAX, UINT32_MAX, INT32_MAX, UINT32_MAX};
}

/* Marks subnormal floats, and unknown bits. The sum moves zero to the top of the signed range, and
 * the smallest magnitudes to its bottom. */
TC_ALWAYS_INLINE tc_pair_signed tc_pair_rare(tc_pair_floats pair)
{
    const tc_pair_signed least = {INT32_MIN + 0x7fffff, INT32_MAX, INT32_MIN + 0x7fffff, INT32_MAX};
    return (tc_pair_signed)(tc_pair_magnitudes(pair) + INT32_MAX) < least;
}

/* False, having done nothing, unless all values are known, and are normal or zero. */
TC_ALWAYS_INLINE bool tc_pair_compute(tc_core *core, const tc_op *op, tc_pair_operation operation,
                                      unsigned count)
{
    const size_t from_x = op->from[1], from_y = op->from[2];
    const tc_pair_floats x =
        tc_pair_get(core, from_x, from_x + (op->broadcasts[1] == TC_WHOLE), count);
    const tc_pair_floats y = tc_pair_get(core, from_y, from_y + 1, count);
    const tc_pair_floats result = operation == TC_PAIR_ADD        ? x + y
                                  : operation == TC_PAIR_SUBTRACT ? x - y
                                                                  : x * y;
    /* An operand that is not finite gives a result that is not. */
    const tc_pair_words rare =
        (tc_pair_words)(tc_pair_rare(x) | tc_pair_rare(y) | tc_pair_rare(result) |
                        ((tc_pair_signed)tc_pair_magnitudes(result) > 0x7f7fffff));
    if (!TC_LIKELY(!(rare[0] | (count == 2 ? rare[1] : 0))))
        return false;
    memcpy(&core->registers[op->to[0]], &result, count * sizeof(tc_word));
    return true;
}

#endif

/* The fast path of tc_access_check, for an executor to inline: an access that is aligned, permitted
 * and free of races costs a few instructions. If one of these returns false it has done nothing,
 * and the access must go to tc_access_check.
 *
 * `size` is 1, 2, 4 or 8, and `address` is below TC_ADDRESS_END. `stamp` is the context's stamp
 * plus the site; an executor can fold that sum into its own arithmetic. */
#ifndef TC_CHECK_QUICK_H
#define TC_CHECK_QUICK_H

#include "engine/check/context.h"

#include <string.h>

#define TC_ALWAYS_INLINE static inline __attribute__((always_inline))
#define TC_LIKELY(condition) __builtin_expect(!!(condition), 1)

/* The marks of `size` bytes, as one number. */
TC_ALWAYS_INLINE uint64_t tc_quick_marks(const uint8_t *marks, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, marks, size);
    return number;
}

/* The marks of the rest of a narrow access's word. They are read one by one, since a word-wide read
 * after narrow writes would stall. */
TC_ALWAYS_INLINE uint64_t tc_quick_neighbours(const uint8_t *marks, size_t address, size_t size)
{
    uint64_t neighbours = 0;
    for (size_t step = size; step < 4; step += size)
        neighbours |= tc_quick_marks(marks + (address ^ step), size);
    return neighbours;
}

/* The bit of a right, in each of `size` marks. */
TC_ALWAYS_INLINE uint64_t tc_quick_rights(size_t size)
{
    _Static_assert(TC_MARK_MAY_STORE == TC_MARK_MAY_LOAD, "one bit serves for both");
    return TC_MARK_MAY_LOAD * TC_EACH_BYTE >> (64 - 8 * size);
}

/* Whether each of `size` marks has the right, and no other context's bit. */
TC_ALWAYS_INLINE bool tc_quick_is_clear(const tc_context *context, const uint8_t *marks,
                                        size_t size)
{
    return (tc_quick_marks(marks, size) & ~context->me) == tc_quick_rights(size);
}

TC_ALWAYS_INLINE void tc_quick_stamp(tc_stamp *stamps, size_t address, size_t size, tc_stamp stamp)
{
    stamps[address / 4] = stamp;
    if (size == 8)
        stamps[address / 4 + 1] = stamp;
}

TC_ALWAYS_INLINE bool tc_quick_load(tc_context *context, size_t address, size_t size,
                                    tc_stamp stamp)
{
    tc_shadow *shadow = context->shadow;
    if (!TC_LIKELY(address % size == 0 &&
                   tc_quick_is_clear(context, shadow->writers + address, size)))
        return false;
    uint64_t readers = tc_quick_marks(shadow->readers + address, size);
    const uint64_t near = readers | tc_quick_neighbours(shadow->readers, address, size);
    if (TC_LIKELY(!(near & context->others)))
        tc_quick_stamp(shadow->first_loads, address, size, stamp);
    else if (size == 8 && (uint32_t)readers != readers >> 32)
        return false; /* its two words may need different stamps */
    else if (!(near & context->me))
        tc_quick_stamp(shadow->later_loads, address, size, stamp);
    readers |= context->me;
    context->loads++;
    memcpy(shadow->readers + address, &readers, size);
    return true;
}

TC_ALWAYS_INLINE bool tc_quick_store(tc_context *context, size_t address, size_t size,
                                     tc_stamp stamp)
{
    tc_shadow *shadow = context->shadow;
    if (!TC_LIKELY(address % size == 0))
        return false;
    uint64_t writers = tc_quick_marks(shadow->writers + address, size);
    if (!TC_LIKELY(
            tc_quick_is_clear(context, shadow->readers + address, size) &&
            !((writers | tc_quick_neighbours(shadow->writers, address, size)) & context->others)))
        return false;
    writers |= context->me | tc_quick_rights(size);
    context->stores++;
    tc_quick_stamp(shadow->last_stores, address, size, stamp);
    memcpy(shadow->writers + address, &writers, size);
    return true;
}

#endif

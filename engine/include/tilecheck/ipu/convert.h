/* The conversions of <tilecheck/kernel.h> on the IPU path, over the one that the engine gives. */
#ifndef TILECHECK_IPU_CONVERT_H
#define TILECHECK_IPU_CONVERT_H

#include <tilecheck/inline.h>
#include <tilecheck/types.h>

/* `how` has the bytes of a tc_conversion. `nanoo` is 0, 1, or -1 for the current setting. */
#ifdef __cplusplus
extern "C"
#endif
    uint64_t
    tc_ipu_convert(uint32_t bits, uint32_t how, int32_t nanoo);

/* The engine takes a word, so a 64-bit integer first becomes a 32-bit number that converts alike.
 */
static inline uint32_t tc_ipu_narrow(uint64_t bits, tc_conversion *how)
{
    const int is_signed = how->from == TC_LONGLONG;
    if (how->to == TC_FLOAT || how->to == TC_HALF || how->to == TC_QUARTER) {
        how->from = TC_FLOAT;
        return __builtin_bit_cast(uint32_t, is_signed ? (float)(int64_t)bits : (float)bits);
    }
    how->from = TC_UINT;
    return how->to == TC_BOOL ? bits != 0 : (uint32_t)bits;
}

TC_INLINE uint64_t tc_ipu_convert_bits(uint64_t bits, tc_conversion how, int32_t nanoo)
{
    if (how.from == TC_LONGLONG || how.from == TC_ULONGLONG) {
        if (how.to == TC_LONGLONG || how.to == TC_ULONGLONG)
            return bits;
        bits = tc_ipu_narrow(bits, &how);
    }
    return tc_ipu_convert(
        (uint32_t)bits,
        how.from | how.to << 8 | how.from_metadata << 16 | (uint32_t)how.to_metadata << 24, nanoo);
}

TC_INLINE uint64_t tc_convert_value(uint64_t bits, tc_conversion how)
{
    return tc_ipu_convert_bits(bits, how, -1);
}

TC_INLINE uint64_t tc_convert_value_nanoo(uint64_t bits, tc_conversion how, int nanoo)
{
    return tc_ipu_convert_bits(bits, how, nanoo != 0);
}

TC_INLINE void tc_convert(void *dst, const void *src, uint32_t n_elems, tc_conversion how)
{
    const uint32_t from_bytes = tc_type_size((tc_type)how.from);
    const uint32_t to_bytes = tc_type_size((tc_type)how.to);
    for (uint32_t i = 0; i < n_elems; i++) {
        const uint64_t bits = tc_convert_value(from_bytes == 1   ? ((const uint8_t *)src)[i]
                                               : from_bytes == 2 ? ((const uint16_t *)src)[i]
                                               : from_bytes == 4 ? ((const uint32_t *)src)[i]
                                                                 : ((const uint64_t *)src)[i],
                                               how);
        if (to_bytes == 1)
            ((uint8_t *)dst)[i] = (uint8_t)bits;
        else if (to_bytes == 2)
            ((uint16_t *)dst)[i] = (uint16_t)bits;
        else if (to_bytes == 4)
            ((uint32_t *)dst)[i] = (uint32_t)bits;
        else
            ((uint64_t *)dst)[i] = bits;
    }
}

#endif

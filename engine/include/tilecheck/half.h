/* half and quarter for C kernels: bit patterns, and the model's conversions. They are integers
 * rather than structs because gcc does not report every copy of a struct. On the IPU path, half is
 * the compiler's own arithmetic type. */
#ifndef TILECHECK_HALF_H
#define TILECHECK_HALF_H

#include <tilecheck/inline.h>
#include <tilecheck/kernel.h>

#ifdef TC_IPU_PATH
#include <tilecheck/ipu/vectors.h>
#else
typedef uint16_t half;
#endif

/* C++ has Poplar's quarter on the IPU path, whether it asks for it or not. */
#if defined(TC_IPU_PATH) && defined(__cplusplus)
#include <tilecheck/quarter.hpp>
#else
typedef uint8_t quarter; /* its value also depends on its tensor's metadata: see TC_METADATA */
#endif

typedef union {
    float value;
    uint32_t bits;
} tc_float_bits;
typedef union {
    half value;
    uint16_t bits;
} tc_half_bits;
typedef union {
    quarter value;
    uint8_t bits;
} tc_quarter_bits;

#define TC_CONVERTED(from, FROM, to, TO, Bits, ...)                                          \
    (tc_##to##_bits){.bits = (Bits)tc_convert_value((tc_##from##_bits){.value = value}.bits, \
                                                    (tc_conversion){FROM, TO, __VA_ARGS__})} \
        .value

TC_INLINE float tc_half_to_float(half value)
{
    return TC_CONVERTED(half, TC_HALF, float, TC_FLOAT, uint32_t, 0, 0);
}

TC_INLINE half tc_float_to_half(float value)
{
    return TC_CONVERTED(float, TC_FLOAT, half, TC_HALF, uint16_t, 0, 0);
}

TC_INLINE float tc_quarter_to_float(quarter value, uint8_t metadata)
{
    return TC_CONVERTED(quarter, TC_QUARTER, float, TC_FLOAT, uint32_t, metadata, 0);
}

TC_INLINE quarter tc_float_to_quarter(float value, uint8_t metadata)
{
    return TC_CONVERTED(float, TC_FLOAT, quarter, TC_QUARTER, uint8_t, 0, metadata);
}

TC_INLINE half tc_quarter_to_half(quarter value, uint8_t metadata)
{
    return TC_CONVERTED(quarter, TC_QUARTER, half, TC_HALF, uint16_t, metadata, 0);
}

TC_INLINE quarter tc_half_to_quarter(half value, uint8_t metadata)
{
    return TC_CONVERTED(half, TC_HALF, quarter, TC_QUARTER, uint8_t, 0, metadata);
}

#undef TC_CONVERTED

#endif

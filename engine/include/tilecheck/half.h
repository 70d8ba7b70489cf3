/* half and quarter for C kernels: bit patterns, and the model's conversions. They are integers
 * rather than structs because gcc does not report every copy of a struct. */
#ifndef TILECHECK_HALF_H
#define TILECHECK_HALF_H

#include <tilecheck/kernel.h>

typedef uint16_t half;
typedef uint8_t quarter; /* its value also depends on its tensor's metadata: see TC_METADATA */

typedef union {
    float value;
    uint32_t bits;
} tc_float_bits;

#define TC_INLINE static inline __attribute__((always_inline))

TC_INLINE float tc_half_to_float(half value)
{
    const tc_conversion how = {TC_HALF, TC_FLOAT, 0, 0};
    return (tc_float_bits){.bits = (uint32_t)tc_convert_value(value, how)}.value;
}

TC_INLINE half tc_float_to_half(float value)
{
    const tc_conversion how = {TC_FLOAT, TC_HALF, 0, 0};
    return (half)tc_convert_value((tc_float_bits){.value = value}.bits, how);
}

TC_INLINE float tc_quarter_to_float(quarter value, uint8_t metadata)
{
    const tc_conversion how = {TC_QUARTER, TC_FLOAT, metadata, 0};
    return (tc_float_bits){.bits = (uint32_t)tc_convert_value(value, how)}.value;
}

TC_INLINE quarter tc_float_to_quarter(float value, uint8_t metadata)
{
    const tc_conversion how = {TC_FLOAT, TC_QUARTER, 0, metadata};
    return (quarter)tc_convert_value((tc_float_bits){.value = value}.bits, how);
}

TC_INLINE half tc_quarter_to_half(quarter value, uint8_t metadata)
{
    return (half)tc_convert_value(value, (tc_conversion){TC_QUARTER, TC_HALF, metadata, 0});
}

TC_INLINE quarter tc_half_to_quarter(half value, uint8_t metadata)
{
    return (quarter)tc_convert_value(value, (tc_conversion){TC_HALF, TC_QUARTER, 0, metadata});
}

#endif

/* The reference casts with the host's own arithmetic, where the model shifts integers. It reads
 * each element into int64_t or float, which holds every quarter and half exactly, and writes the
 * result from there. */
#include "codelets/cast/cast.h"

#include "engine/numeric/widest.h"

#include <math.h>

enum { BLOCK_ELEMS = 1024 };

/* A loop over a block, in which `x` is an element of `src` and `result` goes to `dst`. */
#define EACH(from_type, to_type, result)                        \
    for (size_t i = 0; i < n; i++) {                            \
        from_type x;                                            \
        memcpy(&x, (const char *)src + i * sizeof x, sizeof x); \
        const to_type y = (to_type)(result);                    \
        memcpy((char *)dst + i * sizeof y, &y, sizeof y);       \
    }

#define EACH_INTEGER(to_type)                     \
    if (from == TC_BOOL)                          \
        EACH(uint8_t, to_type, x != 0)            \
    else if (from == TC_CHAR || from == TC_SCHAR) \
        EACH(int8_t, to_type, x)                  \
    else if (from == TC_UCHAR)                    \
        EACH(uint8_t, to_type, x)                 \
    else if (from == TC_SHORT)                    \
        EACH(int16_t, to_type, x)                 \
    else if (from == TC_USHORT)                   \
        EACH(uint16_t, to_type, x)                \
    else if (from == TC_INT)                      \
        EACH(int32_t, to_type, x)                 \
    else                                          \
        EACH(uint32_t, to_type, x)

/* A half or a quarter. With exponent field e and mantissa m, its magnitude is
 * (1 + m / 2^mantissa_bits) * 2^(e - bias), or (m / 2^mantissa_bits) * 2^(1 - bias) if e is 0. */
typedef struct {
    int mantissa_bits, bias;
    int largest, sign, nan; /* bit patterns */
} small_float;

/* A quarter's scale multiplies every value by 2^scale, as lowering the bias does. */
static inline small_float format_of(tc_type type, uint8_t metadata)
{
    if (type == TC_HALF)
        return (small_float){10, 15, 0x7bff, 0x8000, 0x7ece};
    const int scale = metadata % 64 < 32 ? metadata % 64 : metadata % 64 - 64;
    return metadata & TC_F143 ? (small_float){3, 8 - scale, 0x7f, 0x80, 0x80}
                              : (small_float){2, 16 - scale, 0x7f, 0x80, 0x80};
}

static inline float float_from_bits(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float two_to(int exponent)
{
    return float_from_bits((exponent + 127) * 0x800000);
}

static inline int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The exponent of the power of two at or below a positive value. */
static inline int exponent_of(float magnitude)
{
    return (bits_of(magnitude) >> 23) - 127;
}

/* For 0 .. 2^23. The sum has no bits left for a fraction, so the host rounds it, ties to even. */
static inline int nearest_whole(float magnitude)
{
    return bits_of(magnitude + 0x1p23F) - bits_of(0x1p23F);
}

static inline float small_float_value(small_float format, int bits)
{
    const int one = 1 << format.mantissa_bits;
    const int code = bits & (format.sign - 1), e = code >> format.mantissa_bits,
              m = code & (one - 1);
    float magnitude = e == 0 ? (float)m * two_to(1 - format.bias - format.mantissa_bits)
                             : (float)(one + m) * two_to(e - format.bias - format.mantissa_bits);
    if (code > format.largest)
        magnitude = m == 0 ? INFINITY : m < one / 2 ? __builtin_nansf("") : NAN;
    if (bits == format.nan)
        return NAN;
    return bits < format.sign ? magnitude : -magnitude;
}

/* The nearest value, or if `is_farther` the neighbour on the other side. */
static inline int small_float_bits(small_float format, float value, bool nanoo, bool is_farther)
{
    /* Magnitudes are ordered as their bits are, NaNs last. 2^64 overflows every format. */
    const int32_t magnitude_bits = bits_of(fabsf(value)), bound_bits = bits_of(0x1p64F);
    const float bounded = float_from_bits(TC_MIN(magnitude_bits, bound_bits));
    const int own_exponent = exponent_of(bounded), lowest_exponent = 1 - format.bias;
    const int exponent = TC_MAX(own_exponent, lowest_exponent);
    /* Neighbouring values here are 2^(exponent - mantissa_bits) apart. */
    const float exact = bounded * two_to(format.mantissa_bits - exponent);
    const int nearest = nearest_whole(exact);
    const int steps =
        is_farther ? nearest + (exact > (float)nearest) - (exact < (float)nearest) : nearest;
    const int code = ((exponent + format.bias - 1) << format.mantissa_bits) + steps;

    /* A quarter has no -0: that pattern is its NaN. */
    const bool has_sign = signbit(value) && (code > 0 || format.nan != format.sign);
    const int number = TC_MIN(code, format.largest) | (has_sign ? format.sign : 0);
    const bool is_nan = nanoo ? code > format.largest : magnitude_bits >= bits_of(INFINITY);
    return is_nan ? format.nan : number;
}

/* Narrowing in a loop of its own keeps all the arithmetic in 32-bit lanes. */
TC_WIDEST_VECTORS
static void write_halves(void *restrict dst, const float *restrict values, size_t n, bool nanoo)
{
    _Alignas(64) int32_t src[BLOCK_ELEMS];
    for (size_t i = 0; i < n; i++)
        src[i] = small_float_bits(format_of(TC_HALF, 0), values[i], nanoo, false);
    EACH(int32_t, uint16_t, x)
}

/* A NaN becomes 0. */
static inline float clamp(float value, float low, float high)
{
    const float number = isnan(value) ? 0 : value;
    const float at_least_low = number > low ? number : low;
    return at_least_low < high ? at_least_low : high;
}

/* Whatever does not fit gives the type's lowest value. */
static inline int32_t whole_int(float value)
{
    return (int32_t)(fabsf(value) < 0x1p31F ? value : -0x1p31F);
}

static inline uint32_t whole_uint(float value)
{
    const float not_too_high = value < 0x1p32F ? value : 0;
    return (uint32_t)(not_too_high > 0 ? not_too_high : 0);
}

TC_WIDEST_VECTORS
static void read_integers(int64_t *restrict dst, const void *restrict src, size_t n,
                          tc_type from){EACH_INTEGER(int64_t)}

TC_WIDEST_VECTORS static void write_integers(void *restrict dst, const int64_t *restrict src,
                                             size_t n, tc_type to)
{
    if (to == TC_BOOL)
        EACH(int64_t, uint8_t, x != 0)
    else if (tc_type_size(to) == 1)
        EACH(int64_t, uint8_t, x)
    else if (tc_type_size(to) == 2)
        EACH(int64_t, uint16_t, x)
    else if (tc_type_size(to) == 4)
        EACH(int64_t, uint32_t, x)
    else
        EACH(int64_t, uint64_t, x)
}

/* An integer that a float rounds is far beyond a half, so nothing is ever rounded twice. */
TC_WIDEST_VECTORS
static void read_floats(float *restrict dst, const void *restrict src, size_t n, tc_type from,
                        uint8_t metadata)
{
    const small_float format = format_of(from, metadata);
    if (from == TC_FLOAT)
        memcpy(dst, src, n * sizeof *dst);
    else if (from == TC_HALF)
        EACH(uint16_t, float, small_float_value(format_of(TC_HALF, 0), x))
    else if (from == TC_QUARTER)
        EACH(uint8_t, float, small_float_value(format, x))
    else
        EACH_INTEGER(float)
}

TC_WIDEST_VECTORS
static void write_floats(void *restrict dst, const float *restrict src, size_t n, tc_conversion how,
                         bool nanoo)
{
    const small_float format = format_of(how.to, how.to_metadata);
    const float generated_nan = float_from_bits(0x7fd9c07e);
    const bool is_signed = tc_types[how.to].type_class == TC_SIGNED;
    const uint32_t size = tc_type_size(how.to);
    if (how.to == TC_FLOAT)
        EACH(float, float, isnan(x) ? generated_nan : x)
    else if (how.to == TC_HALF)
        write_halves(dst, src, n, nanoo);
    else if (how.to == TC_QUARTER)
        EACH(float, uint8_t, small_float_bits(format, x, nanoo, false))
    else if (how.to == TC_BOOL)
        EACH(float, uint8_t, !(fabsf(x) < 0x1p-126F)) /* subnormals are flushed */
    else if (size == 1 && how.from != TC_QUARTER && is_signed)
        EACH(float, int8_t, clamp(x, -128, 127))
    else if (size == 1 && how.from != TC_QUARTER)
        EACH(float, uint8_t, clamp(x, 0, 255))
    else if (size == 1)
        EACH(float, uint8_t, is_signed ? (uint32_t)whole_int(x) : whole_uint(x))
    else if (how.to == TC_SHORT)
        EACH(float, uint16_t, whole_int(x))
    else if (how.to == TC_USHORT)
        EACH(float, uint16_t, whole_uint(x))
    else if (how.to == TC_INT)
        EACH(float, int32_t, whole_int(x))
    else
        EACH(float, uint32_t, whole_uint(x))
}

/* The route of a device with FP8 instructions. */
static uint32_t pass_through_half(float *values, size_t n, tc_conversion how, tc_fp_mode mode)
{
    const tc_conversion to_half = {TC_QUARTER, TC_HALF, how.from_metadata, 0};
    const uint32_t choices = tc_cast_choices_of_values(values, n, to_half, mode);
    uint16_t halves[BLOCK_ELEMS];
    write_floats(halves, values, n, to_half, mode.nanoo);
    read_floats(values, halves, n, TC_HALF, 0);
    for (size_t i = 0; how.to != TC_QUARTER && i < n; i++)
        values[i] = rintf(values[i]);
    return choices;
}

static uint32_t cast_block(void *dst, const void *src, size_t n, tc_conversion how, tc_fp_mode mode)
{
    if (tc_types[how.from].type_class != TC_FLOATING &&
        tc_types[how.to].type_class != TC_FLOATING) {
        int64_t integers[BLOCK_ELEMS];
        read_integers(integers, src, n, how.from);
        write_integers(dst, integers, n, how.to);
        return 0;
    }
    _Alignas(64) float block[BLOCK_ELEMS];
    const bool are_floats = how.from == TC_FLOAT && (uintptr_t)src % sizeof(float) == 0;
    if (!are_floats)
        read_floats(block, src, n, how.from, how.from_metadata);
    const float *values = are_floats ? src : block;
    uint32_t choices = tc_cast_choices_of_values(values, n, how, mode);
    if (tc_convert_goes_via_half(how, mode))
        choices |= pass_through_half(block, n, how, mode);
    write_floats(dst, values, n, how, mode.nanoo);
    return choices;
}

uint32_t tc_cast_reference(void *dst, const void *src, size_t n_elems, tc_conversion how,
                           tc_fp_mode mode)
{
    const uint8_t *const src_bytes = src;
    uint32_t choices = tc_cast_choices_of_scales(how, mode);
    for (size_t i = 0; how.from == TC_BOOL && i < n_elems; i++)
        if (src_bytes[i] > 1)
            choices |= TC_CAST_CHOICE(TC_CAST_WIDE_BOOL);
    for (size_t first = 0; first < n_elems; first += BLOCK_ELEMS)
        choices |= cast_block((uint8_t *)dst + first * tc_type_size(how.to),
                              src_bytes + first * tc_type_size(how.from),
                              TC_MIN(n_elems - first, BLOCK_ELEMS), how, mode);
    return choices;
}

void tc_cast_farther_neighbours(void *dst, const void *src, size_t n_elems, tc_conversion how,
                                tc_fp_mode mode)
{
    const small_float format = format_of(how.to, how.to_metadata);
    for (size_t i = 0; i < n_elems; i++) {
        float value;
        read_floats(&value, (const uint8_t *)src + i * tc_type_size(how.from), 1, how.from,
                    how.from_metadata);
        if (tc_convert_goes_via_half(how, mode))
            pass_through_half(&value, 1, how, mode);
        const bool is_flushed = fabsf(value) < 0x1p-126F;
        tc_element_set(how.to, dst, i,
                       (uint64_t)small_float_bits(format, value, mode.nanoo, !is_flushed));
    }
}

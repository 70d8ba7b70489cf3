/* The conversion loops are included once for each instruction set with TC_SIMD_TARGET and
 * TC_SIMD_ENTRY defined. They have no branches, so the compiler vectorises them; only the two F16C
 * conversions are spelt out. Long arrays first try simd_shortcuts.c.
 *
 * Integers convert to each other directly. Every other pair goes through a block of floats, which
 * hold each quarter and half exactly: one loop for each source, and one for each destination. */
#include "engine/numeric/real.h"

#include <immintrin.h>
#include <math.h>

#define LOOP __attribute__((target(TC_SIMD_TARGET))) static
#define LANE __attribute__((target(TC_SIMD_TARGET), always_inline)) static inline

enum {
    BLOCK_ELEMS = 1024,
    SHORTCUT_ELEMS = 256, /* fewer do not repay a shortcut's tables */
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_QUIET_NAN = 0x7fc00000,
    FLOAT_OF_HALF_NAN = 0x7fd9c000,      /* F16C turns it into TC_HALF_NAN */
    FLOAT_OF_HALF_MAX = 0x477fe000,      /* 65504 */
    FLOAT_OF_HALF_OVERFLOW = 0x477ff000, /* 65520 */
    MXCSR_DEFAULT = 0x1f80,              /* round to nearest, keep subnormals, trap nothing */
    MXCSR_FLAGS = 0x3f,
    MXCSR_FLUSHING = 0x8040, /* of subnormal floats, on which no result here depends */
};

/* Runs the statements on each element `x` of `src`; they set `y`, which goes to `dst`. */
#define EACH(from_type, to_type, ...)                           \
    for (size_t i = 0; i < n; i++) {                            \
        from_type x;                                            \
        to_type y;                                              \
        memcpy(&x, (const char *)src + i * sizeof x, sizeof x); \
        __VA_ARGS__;                                            \
        memcpy((char *)dst + i * sizeof y, &y, sizeof y);       \
    }

LANE float as_float(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LANE int32_t as_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* All ones if the condition holds, as a vector comparison gives it. */
LANE int32_t mask(bool condition)
{
    return -(int32_t)condition;
}

LANE uint32_t flags_of(int32_t invalid, int32_t overflow, bool nanoo)
{
    return (invalid || (overflow && nanoo) ? TC_FP_INVALID : 0U) | (overflow ? TC_FP_OVERFLOW : 0U);
}

#define FROM_INTEGER(from_type, value)                   \
    if (to == TC_BOOL)                                   \
        EACH(from_type, uint8_t, y = x != 0)             \
    else if (to == TC_FLOAT)                             \
        EACH(from_type, float, y = (float)(value))       \
    else if (tc_type_size(to) == 1)                      \
        EACH(from_type, uint8_t, y = (uint8_t)(value))   \
    else if (tc_type_size(to) == 2)                      \
        EACH(from_type, uint16_t, y = (uint16_t)(value)) \
    else if (tc_type_size(to) == 4)                      \
        EACH(from_type, uint32_t, y = (uint32_t)(value)) \
    else                                                 \
        EACH(from_type, uint64_t, y = (uint64_t)(value))

/* To another integer, to bool or to float. */
LOOP void convert_integers(void *restrict dst, const void *restrict src, size_t n, tc_type from,
                           tc_type to)
{
    if (tc_type_size(from) == tc_type_size(to) && from != TC_BOOL && to != TC_BOOL &&
        to != TC_FLOAT) {
        memcpy(dst, src, n * tc_type_size(to));
    } else if (from == TC_BOOL) {
        FROM_INTEGER(uint8_t, TC_MIN(x, 1))
    } else if (from == TC_CHAR || from == TC_SCHAR) {
        FROM_INTEGER(int8_t, x)
    } else if (from == TC_UCHAR) {
        FROM_INTEGER(uint8_t, x)
    } else if (from == TC_SHORT) {
        FROM_INTEGER(int16_t, x)
    } else if (from == TC_USHORT) {
        FROM_INTEGER(uint16_t, x)
    } else if (from == TC_INT) {
        FROM_INTEGER(int32_t, x)
    } else {
        FROM_INTEGER(uint32_t, x)
    }
}

LOOP uint32_t halves_to_floats(void *restrict dst, const void *restrict src, size_t n)
{
    size_t done = 0;
    for (; done + 8 <= n; done += 8)
        _mm256_storeu_ps(
            (void *)((char *)dst + 4 * done),
            _mm256_cvtph_ps(_mm_loadu_si128((const void *)((const char *)src + 2 * done))));
    for (; done < n; done++)
        tc_element_set(TC_FLOAT, dst, done,
                       (uint32_t)as_bits(_cvtsh_ss((uint16_t)tc_element_get(TC_HALF, src, done))));

    uint16_t highest = 0;
    for (size_t i = 0; i < n; i++) {
        const uint16_t code = (uint16_t)(tc_element_get(TC_HALF, src, i) & 0x7fff);
        highest = TC_MAX(highest, code);
    }
    if (highest <= 0x7c00)
        return 0;
    int32_t invalid = 0;
    for (size_t i = 0; i < n; i++) {
        const int32_t code = (int32_t)(tc_element_get(TC_HALF, src, i) & 0x7fff);
        const int32_t bits = (int32_t)tc_element_get(TC_FLOAT, dst, i);
        invalid |= mask(code > 0x7c00) & mask(code < 0x7e00);
        tc_element_set(TC_FLOAT, dst, i, (uint32_t)(code > 0x7c00 ? TC_FLOAT_NAN : bits));
    }
    return flags_of(invalid, 0, false);
}

LOOP void quarters_to_floats(void *restrict dst, const void *restrict src, size_t n,
                             uint8_t metadata)
{
    const tc_format format = tc_format_of(TC_QUARTER, metadata);
    const int shift = 23 - format.mantissa_bits;
    const int32_t smallest_normal = (format.min_exponent + 127) << 23;
    EACH(int8_t, int32_t, {
        /* Read as a normal number, a subnormal is halved and has half the smallest normal added. */
        const float as_normal = as_float(((x & 0x7f) << shift) + smallest_normal - (1 << 23));
        const float as_subnormal = as_normal + as_normal - as_float(smallest_normal);
        const int32_t magnitude = as_bits(TC_MIN(as_subnormal, as_normal));
        y = x == INT8_MIN ? TC_FLOAT_NAN : magnitude | (x & INT32_MIN);
    })
}

/* Replaces NaNs and what overflows by the floats that F16C turns into the IPU's results. */
LOOP uint32_t replace_beyond_half(void *restrict dst, const void *restrict src, size_t n,
                                  bool nanoo)
{
    const int32_t first_nan = nanoo ? FLOAT_OF_HALF_OVERFLOW : FLOAT_INFINITY;
    int32_t highest = 0, overflow = 0;
    EACH(int32_t, int32_t, {
        const int32_t code = x & INT32_MAX;
        highest = TC_MAX(highest, code ^ (FLOAT_QUIET_NAN - FLOAT_INFINITY));
        overflow |= mask(code >= FLOAT_OF_HALF_OVERFLOW) & mask(code < FLOAT_INFINITY);
        y = code >= first_nan ? FLOAT_OF_HALF_NAN : (x ^ code) | TC_MIN(code, FLOAT_OF_HALF_MAX);
    })
    return flags_of(highest >= FLOAT_QUIET_NAN, overflow, nanoo);
}

LOOP void round_to_halves(void *restrict dst, const void *restrict src, size_t n)
{
    size_t done = 0;
    for (; done + 8 <= n; done += 8) {
        const __m256 values = _mm256_loadu_ps((const void *)((const char *)src + 4 * done));
        _mm_storeu_si128((void *)((char *)dst + 2 * done),
                         _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
    }
    for (; done < n; done++) {
        const __m128 value = _mm_set_ss(as_float((int32_t)tc_element_get(TC_FLOAT, src, done)));
        tc_element_set(TC_HALF, dst, done,
                       (uint16_t)_mm_cvtsi128_si32(_mm_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT)));
    }
}

LOOP uint32_t floats_to_halves(void *restrict dst, const void *restrict src, size_t n, bool nanoo)
{
    _Alignas(64) float in_range[BLOCK_ELEMS];
    const uint32_t flags = replace_beyond_half(in_range, src, n, nanoo);
    round_to_halves(dst, in_range, n);
    return flags;
}

/* The floats hold no signalling NaN, as they come from a narrower type. */
LOOP uint32_t floats_to_quarters(void *restrict dst, const void *restrict src, size_t n,
                                 uint8_t metadata, bool nanoo)
{
    const tc_format format = tc_format_of(TC_QUARTER, metadata);
    const int shift = 23 - format.mantissa_bits;
    const int32_t smallest_normal = (format.min_exponent + 127) << 23;
    const int32_t limit = nanoo ? 0x80 : 0x7f;
    int32_t highest = 0, invalid = 0;
    EACH(int32_t, uint8_t, {
        invalid |= mask((x & INT32_MAX) == FLOAT_INFINITY);
        const int32_t is_number = mask((x & INT32_MAX) < FLOAT_INFINITY);
        const int32_t magnitude = x & INT32_MAX & is_number;
        /* Adding this power of two rounds away the bits that a quarter lacks. */
        const int32_t binade = TC_MAX(magnitude & FLOAT_INFINITY, smallest_normal);
        const int32_t rounder = binade + (shift << 23);
        const int32_t code = as_bits(as_float(magnitude) + as_float(rounder)) - rounder +
                             ((binade - smallest_normal) >> shift);
        const int32_t sign = (int32_t)((uint32_t)x >> 24) & mask(code > 0);
        highest = TC_MAX(highest, code);
        y = (uint8_t)(TC_MIN(code, limit) | ((sign | ~is_number) & 0x80));
    })
    return flags_of(invalid, highest > 0x7f, nanoo);
}

LOOP uint32_t floats_to_bools(void *restrict dst, const void *restrict src, size_t n)
{
    int32_t highest = 0;
    EACH(int32_t, uint8_t, {
        highest = TC_MAX(highest, x & INT32_MAX);
        y = (x & INT32_MAX) >= 1 << 23; /* subnormals are flushed */
    })
    return flags_of(highest > FLOAT_INFINITY, 0, false);
}

LANE int32_t clamp_to_byte(float x, float low, float high, int32_t *invalid)
{
    const int32_t is_nan = mask((as_bits(x) & INT32_MAX) > FLOAT_INFINITY);
    const float at_least_low = x > low ? x : low;
    *invalid |= is_nan;
    return (int32_t)(at_least_low < high ? at_least_low : high) & ~is_nan;
}

LANE uint32_t truncate_to_int(float x, int32_t *invalid)
{
    const int32_t fits = mask(x >= -0x1p31F) & mask(x < 0x1p31F);
    *invalid |= ~fits;
    return (uint32_t)((int32_t)as_float(as_bits(x) & fits) | (~fits & INT32_MIN));
}

LANE uint32_t truncate_to_uint(float x, int32_t *invalid)
{
    const int32_t fits = mask(x > -1) & mask(x < 0x1p32F);
    /* What lies above the signed range has the same low 32 bits as itself less 2^32. */
    const float wrapped = x - as_float(as_bits(0x1p32F) & mask(x >= 0x1p31F));
    *invalid |= ~fits;
    return (uint32_t)(int32_t)as_float(as_bits(wrapped) & fits);
}

LOOP uint32_t floats_to_integers(void *restrict dst, const void *restrict src, size_t n,
                                 tc_type from, tc_type to)
{
    const float low = to == TC_UCHAR ? 0 : -128;
    int32_t invalid = 0;
    if (to == TC_INT)
        EACH(float, uint32_t, y = truncate_to_int(x, &invalid))
    else if (to == TC_UINT)
        EACH(float, uint32_t, y = truncate_to_uint(x, &invalid))
    else if (to == TC_SHORT)
        EACH(float, uint16_t, y = (uint16_t)truncate_to_int(x, &invalid))
    else if (to == TC_USHORT)
        EACH(float, uint16_t, y = (uint16_t)truncate_to_uint(x, &invalid))
    else if (from != TC_QUARTER)
        EACH(float, uint8_t, y = (uint8_t)clamp_to_byte(x, low, low + 255, &invalid))
    else if (to == TC_UCHAR)
        EACH(float, uint8_t, y = (uint8_t)truncate_to_uint(x, &invalid))
    else
        EACH(float, uint8_t, y = (uint8_t)truncate_to_int(x, &invalid))
    return flags_of(invalid, 0, false);
}

LOOP uint32_t pass_through_half(float *values, size_t n, tc_type to, bool nanoo)
{
    uint16_t halves[BLOCK_ELEMS];
    const uint32_t flags = floats_to_halves(halves, values, n, nanoo);
    halves_to_floats(values, halves, n);
    if (to != TC_QUARTER)
        for (size_t i = 0; i < n; i++)
            values[i] = rintf(values[i]);
    return flags;
}

LOOP uint32_t convert_block(void *dst, const void *src, size_t n, tc_conversion how,
                            tc_fp_mode mode)
{
    _Alignas(64) float block[BLOCK_ELEMS];
    void *const floats = how.to == TC_FLOAT ? dst : block;
    uint32_t flags = 0;
    if (how.from == TC_HALF)
        flags = halves_to_floats(floats, src, n);
    else if (how.from == TC_QUARTER)
        quarters_to_floats(floats, src, n, how.from_metadata);
    else if (how.from != TC_FLOAT)
        convert_integers(floats, src, n, how.from, TC_FLOAT);
    if (tc_convert_goes_via_half(how, mode))
        flags = pass_through_half(floats, n, how.to, mode.nanoo);

    const void *const values = how.from == TC_FLOAT ? src : floats;
    switch (how.to) {
    case TC_FLOAT:
        return flags;
    case TC_HALF:
        return flags | floats_to_halves(dst, values, n, mode.nanoo);
    case TC_QUARTER:
        return flags | floats_to_quarters(dst, values, n, how.to_metadata, mode.nanoo);
    case TC_BOOL:
        return flags | floats_to_bools(dst, values, n);
    default:
        return flags | floats_to_integers(dst, values, n, how.from, how.to);
    }
}

/* Not inlined, so that no arithmetic moves across the caller's changes to MXCSR. */
__attribute__((noinline)) LOOP uint32_t convert_blocks(uint8_t *dst, const uint8_t *src,
                                                       size_t n_elems, tc_conversion how,
                                                       tc_fp_mode mode)
{
    uint32_t flags = 0;
    size_t first =
        n_elems < SHORTCUT_ELEMS ? 0 : tc_simd_shortcut(dst, src, n_elems, how, mode.nanoo, &flags);
    for (; first < n_elems; first += BLOCK_ELEMS)
        flags |=
            convert_block(dst + first * tc_type_size(how.to), src + first * tc_type_size(how.from),
                          TC_MIN(n_elems - first, BLOCK_ELEMS), how, mode);
    return flags;
}

uint32_t TC_SIMD_ENTRY(void *dst, const void *src, size_t n_elems, tc_conversion how,
                       tc_fp_mode mode)
{
    if (tc_types[how.from].type_class != TC_FLOATING &&
        tc_types[how.to].type_class != TC_FLOATING) {
        convert_integers(dst, src, n_elems, how.from, how.to);
        return 0;
    }
    if (how.from == how.to && how.from_metadata == how.to_metadata && !mode.quarter_via_half) {
        memcpy(dst, src, n_elems); /* only quarter converts to itself */
        return 0;
    }
    /* The host's rounding mode and flags belong to the running kernel. */
    const unsigned saved = _mm_getcsr();
    if ((saved & ~(unsigned)(MXCSR_FLAGS | MXCSR_FLUSHING)) != MXCSR_DEFAULT)
        _mm_setcsr(MXCSR_DEFAULT);
    uint32_t flags = convert_blocks(dst, src, n_elems, how, mode);
    _mm_setcsr(saved);
    /* To the FP8 instructions, quarter's NaN is a signalling one. */
    if (how.from == TC_QUARTER && mode.quarter_via_half && memchr(src, TC_QUARTER_NAN, n_elems))
        flags |= TC_FP_INVALID;
    return flags;
}

/* The IPU's arithmetic on single floats and halves, which are passed as bit patterns.
 *
 * The host rounds finite values, which IEEE 754 makes the same everywhere. Its NaNs and its flags
 * are never used. Half arithmetic goes through float: a product of halves is exact there, and
 * rounding a sum twice does no harm, because a float has twice a half's digits and two more. */
#ifndef TC_ISA_INSTRUCTIONS_FLOAT_MATH_H
#define TC_ISA_INSTRUCTIONS_FLOAT_MATH_H

#include "engine/check/quick.h"
#include "engine/numeric/convert.h"
#include "engine/numeric/real.h"

/* What an operation can meet, besides the flags of convert.h. */
enum {
    TC_MET_UNKNOWN = 1 << 3,
    TC_MET_HALF_INFINITY = 1 << 4, /* in a conversion to float */
    /* The rest mark results that the manual leaves open. */
    TC_MET_INEXACT_DOT = 1 << 5,
    TC_MET_INVERSE_ROOT = 1 << 6,
    TC_MET_TWO_NANS = 1 << 7,
    TC_MET_CLASS_CODE = 1 << 8,
    TC_MET_SECOND_SET = 1 << 9,
    TC_MET_FLOAT_FUNCTION = 1 << 10,
    TC_MET_HALF_SIGMOID = 1 << 11,
    TC_MET_RARE_VALUE = 1 << 12, /* only in a hurry */
};

typedef struct {
    bool nanoo;
    bool is_hurried; /* an operation may then give up on a rare value, and return anything */
    uint32_t met;    /* each operation adds its flags and TC_MET_ bits */
} tc_fpu;

TC_ALWAYS_INLINE bool tc_fpu_gives_up(tc_fpu *fpu)
{
    fpu->met |= fpu->is_hurried ? TC_MET_RARE_VALUE : 0;
    return fpu->is_hurried;
}

/* A format's width in bits stands for it. */
enum { TC_F16 = 16, TC_F32 = 32 };

TC_ALWAYS_INLINE uint32_t tc_fp_sign(unsigned width)
{
    return UINT32_C(1) << (width - 1);
}

TC_ALWAYS_INLINE uint32_t tc_fp_abs(unsigned width, uint32_t x)
{
    return x & (tc_fp_sign(width) - 1);
}

TC_ALWAYS_INLINE uint32_t tc_fp_infinity(unsigned width)
{
    return width == TC_F16 ? 0x7c00 : 0x7f800000;
}

TC_ALWAYS_INLINE uint32_t tc_fp_smallest_normal(unsigned width)
{
    return width == TC_F16 ? 0x400 : 0x800000;
}

TC_ALWAYS_INLINE uint32_t tc_fp_nan(unsigned width)
{
    return width == TC_F16 ? TC_HALF_NAN : TC_FLOAT_NAN;
}

TC_ALWAYS_INLINE bool tc_fp_is_finite(unsigned width, uint32_t x)
{
    return tc_fp_abs(width, x) < tc_fp_infinity(width);
}

TC_ALWAYS_INLINE bool tc_fp_is_nan(unsigned width, uint32_t x)
{
    return tc_fp_abs(width, x) > tc_fp_infinity(width);
}

TC_ALWAYS_INLINE bool tc_fp_is_signalling(unsigned width, uint32_t x)
{
    return tc_fp_is_nan(width, x) && !(x & tc_fp_smallest_normal(width) >> 1);
}

/* A subnormal float counts as a zero of its sign. A subnormal half counts in full. */
TC_ALWAYS_INLINE uint32_t tc_fp_flush(unsigned width, uint32_t x)
{
    return width == TC_F16 || x & tc_fp_infinity(width) ? x : x & tc_fp_sign(width);
}

/* The value as the unit takes it in and gives it out: flushed, and any NaN as the fixed one. */
TC_ALWAYS_INLINE uint32_t tc_fp_admit(tc_fpu *fpu, unsigned width, uint32_t x)
{
    if (TC_LIKELY(!tc_fp_is_nan(width, x)))
        return tc_fp_flush(width, x);
    fpu->met |= tc_fp_is_signalling(width, x) ? TC_FP_INVALID : 0;
    return tc_fp_nan(width);
}

TC_ALWAYS_INLINE float tc_f32_value(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TC_ALWAYS_INLINE uint32_t tc_f32_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TC_ALWAYS_INLINE float tc_f32_operand(uint32_t x)
{
    return tc_f32_value(tc_fp_flush(TC_F32, x));
}

/* The flags of an operation on x and y for which the host gave an infinity or a NaN. */
uint32_t tc_f32_special_flags(uint32_t x, uint32_t y, uint32_t result);

TC_ALWAYS_INLINE uint32_t tc_f32_result(tc_fpu *fpu, uint32_t x, uint32_t y, float value)
{
    const uint32_t result = tc_f32_bits(value);
    if (TC_LIKELY(tc_fp_is_finite(TC_F32, result)))
        return tc_fp_flush(TC_F32, result);
    if (tc_fpu_gives_up(fpu))
        return 0;
    fpu->met |= tc_f32_special_flags(x, y, result);
    return tc_fp_is_nan(TC_F32, result) ? TC_FLOAT_NAN : result;
}

TC_ALWAYS_INLINE uint32_t tc_f32_add(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f32_result(fpu, x, y, tc_f32_operand(x) + tc_f32_operand(y));
}

TC_ALWAYS_INLINE uint32_t tc_f32_multiply(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f32_result(fpu, x, y, tc_f32_operand(x) * tc_f32_operand(y));
}

uint32_t tc_f32_divide(tc_fpu *fpu, uint32_t x, uint32_t y);
uint32_t tc_f32_root(tc_fpu *fpu, uint32_t x);
uint32_t tc_f32_inverse_root(tc_fpu *fpu, uint32_t x);

enum { TC_ROUND_EVEN, TC_ROUND_UP, TC_ROUND_DOWN, TC_ROUND_TO_ZERO, TC_ROUND_AWAY };
/* To a whole number, as a float. Any other mode means TC_ROUND_EVEN. */
uint32_t tc_f32_round(tc_fpu *fpu, uint32_t x, uint32_t mode);
/* `type` is int or uint. It rounds to nearest even. */
uint32_t tc_f32_to_integer(tc_fpu *fpu, uint32_t x, tc_type type);

enum { TC_REBIAS = (127 - 15) << 23, TC_EXTRA_DIGITS = 23 - 10 };

/* A half as an operand of arithmetic, to which an infinity is a signalling NaN. */
TC_ALWAYS_INLINE float tc_f16_operand(tc_fpu *fpu, uint32_t x)
{
    const uint32_t code = tc_fp_abs(TC_F16, x), sign = (x ^ code) << 16;
    if (!TC_LIKELY(tc_fp_is_finite(TC_F16, x))) {
        fpu->met |= tc_fp_is_nan(TC_F16, x) && !tc_fp_is_signalling(TC_F16, x) ? 0 : TC_FP_INVALID;
        return tc_f32_value(TC_FLOAT_NAN);
    }
    if (TC_LIKELY(code >= tc_fp_smallest_normal(TC_F16)))
        return tc_f32_value(sign | ((code << TC_EXTRA_DIGITS) + TC_REBIAS));
    return tc_f32_value(sign | tc_f32_bits((float)code * 0x1p-24F));
}

/* As an operand of float arithmetic. */
TC_ALWAYS_INLINE uint32_t tc_f16_widen(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_bits(tc_f16_operand(fpu, x));
}

/* The conversion, which keeps an infinity. */
TC_ALWAYS_INLINE uint32_t tc_f16_to_f32(tc_fpu *fpu, uint32_t x)
{
    if (TC_LIKELY(tc_fp_abs(TC_F16, x) != tc_fp_infinity(TC_F16)))
        return tc_f16_widen(fpu, x);
    fpu->met |= TC_MET_HALF_INFINITY;
    return (x & tc_fp_sign(TC_F16)) << 16 | tc_fp_infinity(TC_F32);
}

/* Equal to tc_convert_bits, and quicker for what fits in a half. */
TC_ALWAYS_INLINE uint32_t tc_f32_to_f16(tc_fpu *fpu, uint32_t x)
{
    const uint32_t code = tc_fp_abs(TC_F32, x), sign = (x ^ code) >> 16;
    if (!TC_LIKELY(code <= tc_f32_bits(65504))) {
        if (tc_fpu_gives_up(fpu))
            return 0;
        uint32_t flags = 0;
        const uint64_t half = tc_convert_bits(x, (tc_conversion){.from = TC_FLOAT, .to = TC_HALF},
                                              (tc_fp_mode){.nanoo = fpu->nanoo}, &flags);
        fpu->met |= flags;
        return (uint32_t)half;
    }
    if (TC_LIKELY(code >= tc_f32_bits(0x1p-14F))) {
        const uint32_t tie_to_even = 0xfff + (code >> TC_EXTRA_DIGITS & 1);
        return sign | (code - TC_REBIAS + tie_to_even) >> TC_EXTRA_DIGITS;
    }
    /* Floats above a half are 2^-24 apart, as subnormal halves are. */
    return sign | (tc_f32_bits(tc_f32_value(code) + 0.5F) - tc_f32_bits(0.5F));
}

/* These two give floats, which have yet to be rounded to half. */
TC_ALWAYS_INLINE uint32_t tc_f16_add(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    const float left = tc_f16_operand(fpu, x), right = tc_f16_operand(fpu, y);
    return tc_f32_bits(left + right);
}

TC_ALWAYS_INLINE uint32_t tc_f16_multiply(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    const float left = tc_f16_operand(fpu, x), right = tc_f16_operand(fpu, y);
    return tc_f32_bits(left * right);
}

/* Of two pairs of halves, as a float. The exact value is rounded once. */
TC_ALWAYS_INLINE uint32_t tc_f16_dot(tc_fpu *fpu, uint32_t xs, uint32_t ys)
{
    const float x0 = tc_f16_operand(fpu, xs & 0xffff), x1 = tc_f16_operand(fpu, xs >> 16);
    const float y0 = tc_f16_operand(fpu, ys & 0xffff), y1 = tc_f16_operand(fpu, ys >> 16);
    const float lower = x0 * y0, upper = x1 * y1, sum = lower + upper;
    if (!TC_LIKELY(tc_fp_is_finite(TC_F32, tc_f32_bits(sum))))
        return TC_FLOAT_NAN;
    /* Taking the larger product away is exact, and gives the other back only if the sum was. */
    const uint32_t lost = tc_f32_bits(sum - lower - upper) | tc_f32_bits(sum - upper - lower);
    fpu->met |= (uint32_t)(tc_fp_abs(TC_F32, lost) != 0) * TC_MET_INEXACT_DOT;
    return tc_f32_bits(sum);
}

enum { TC_LESS = 1, TC_EQUAL = 2, TC_GREATER = 4, TC_UNORDERED = 8 };

/* An integer that is ordered as the value is, with both zeros as 0. Not for a NaN. */
TC_ALWAYS_INLINE int32_t tc_fp_rank(unsigned width, uint32_t x)
{
    const int32_t code = (int32_t)tc_fp_abs(width, tc_fp_flush(width, x));
    return x & tc_fp_sign(width) ? -code : code;
}

/* A quiet NaN is invalid too. */
TC_ALWAYS_INLINE uint32_t tc_fp_relate(tc_fpu *fpu, unsigned width, uint32_t x, uint32_t y)
{
    if (!TC_LIKELY(!tc_fp_is_nan(width, x) && !tc_fp_is_nan(width, y))) {
        fpu->met |= TC_FP_INVALID;
        return TC_UNORDERED;
    }
    const int32_t left = tc_fp_rank(width, x), right = tc_fp_rank(width, y);
    return (uint32_t)TC_LESS << ((left >= right) + (left > right));
}

/* The minimum or maximum of two values of which at least one is a NaN. */
uint32_t tc_fp_choose_beside_nan(tc_fpu *fpu, unsigned width, uint32_t x, uint32_t y);

/* `wanted` is TC_LESS for the minimum and TC_GREATER for the maximum. -0 is less than +0. */
TC_ALWAYS_INLINE uint32_t tc_fp_choose(tc_fpu *fpu, unsigned width, uint32_t wanted, uint32_t x,
                                       uint32_t y)
{
    if (!TC_LIKELY(!tc_fp_is_nan(width, x) && !tc_fp_is_nan(width, y)))
        return tc_fpu_gives_up(fpu) ? 0 : tc_fp_choose_beside_nan(fpu, width, x, y);
    const int32_t left = tc_fp_rank(width, x) - (int32_t)(x >> (width - 1));
    const int32_t right = tc_fp_rank(width, y) - (int32_t)(y >> (width - 1));
    return tc_fp_flush(width, (left < right) == (wanted == TC_LESS) ? x : y);
}

TC_ALWAYS_INLINE uint32_t tc_fp_clamp(tc_fpu *fpu, unsigned width, uint32_t x, uint32_t lower,
                                      uint32_t upper)
{
    x = tc_fp_admit(fpu, width, x);
    lower = tc_fp_admit(fpu, width, lower);
    upper = tc_fp_admit(fpu, width, upper);
    if (x == tc_fp_nan(width) || lower == tc_fp_nan(width) || upper == tc_fp_nan(width))
        return tc_fp_nan(width);
    if (tc_fp_rank(width, x) > tc_fp_rank(width, upper))
        return upper;
    return tc_fp_choose(fpu, width, TC_GREATER, x, lower);
}

/* 1 for a signalling NaN, 2 for a quiet one, and from 3 for -infinity to 10 for +infinity. */
uint32_t tc_fp_classify(tc_fpu *fpu, unsigned width, uint32_t x);

#endif

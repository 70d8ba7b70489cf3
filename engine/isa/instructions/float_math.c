/* The slower operations on floats and halves, and the rare cases of the quick ones. */
#include "engine/isa/instructions/float_math.h"

#include <math.h>

enum { ONE = 0x3f800000 };

uint32_t tc_f32_special_flags(uint32_t x, uint32_t y, uint32_t result)
{
    if (tc_fp_is_signalling(TC_F32, x) || tc_fp_is_signalling(TC_F32, y))
        return TC_FP_INVALID;
    if (tc_fp_is_nan(TC_F32, x) || tc_fp_is_nan(TC_F32, y))
        return 0;
    if (tc_fp_is_nan(TC_F32, result))
        return TC_FP_INVALID;
    return tc_fp_is_finite(TC_F32, x) && tc_fp_is_finite(TC_F32, y) ? TC_FP_OVERFLOW : 0;
}

uint32_t tc_f32_divide(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    const float dividend = tc_f32_operand(x), divisor = tc_f32_operand(y);
    if (divisor == 0 && dividend != 0 && tc_fp_is_finite(TC_F32, x)) {
        fpu->met |= TC_FP_DIVIDE_BY_ZERO;
        return ((x ^ y) & tc_fp_sign(TC_F32)) | tc_fp_infinity(TC_F32);
    }
    return tc_f32_result(fpu, x, y, dividend / divisor);
}

uint32_t tc_f32_root(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_result(fpu, x, x, sqrtf(tc_f32_operand(x)));
}

uint32_t tc_f32_inverse_root(tc_fpu *fpu, uint32_t x)
{
    const float value = tc_f32_operand(x);
    if (!(value > 0 && tc_fp_is_finite(TC_F32, x)))
        return tc_f32_divide(fpu, ONE, tc_f32_root(fpu, x));
    fpu->met |= TC_MET_INVERSE_ROOT;
    return tc_f32_bits((float)(1 / sqrt((double)value)));
}

uint32_t tc_f32_round(tc_fpu *fpu, uint32_t x, uint32_t mode)
{
    static float (*const rounders[])(float) = {[TC_ROUND_EVEN] = rintf,
                                               [TC_ROUND_UP] = ceilf,
                                               [TC_ROUND_DOWN] = floorf,
                                               [TC_ROUND_TO_ZERO] = truncf,
                                               [TC_ROUND_AWAY] = roundf};
    const size_t row = mode < TC_COUNT(rounders) ? mode : TC_ROUND_EVEN;
    return tc_f32_result(fpu, x, x, rounders[row](tc_f32_operand(x)));
}

uint32_t tc_f32_to_integer(tc_fpu *fpu, uint32_t x, tc_type type)
{
    return (uint32_t)tc_convert_bits(tc_f32_round(fpu, x, TC_ROUND_EVEN),
                                     (tc_conversion){.from = TC_FLOAT, .to = (uint8_t)type},
                                     (tc_fp_mode){0}, &fpu->met);
}

uint32_t tc_fp_choose_beside_nan(tc_fpu *fpu, unsigned width, uint32_t x, uint32_t y)
{
    const uint32_t nan = tc_fp_nan(width);
    if (tc_fp_is_signalling(width, x) || tc_fp_is_signalling(width, y)) {
        fpu->met |= TC_FP_INVALID;
        return nan;
    }
    if (!tc_fp_is_nan(width, x) || !tc_fp_is_nan(width, y))
        return tc_fp_flush(width, tc_fp_is_nan(width, x) ? y : x);
    /* Section 2.10.13.1 of the manual gives the fixed NaN, and its pseudo-code an operand. */
    fpu->met |= x != nan || y != nan ? TC_MET_TWO_NANS : 0;
    return nan;
}

/* The manual names the classes without numbering them. Graphcore's code shows the numbers of the
 * NaNs and of -0, and that the infinities come between them. So each pair has its negative first.
 */
uint32_t tc_fp_classify(tc_fpu *fpu, unsigned width, uint32_t x)
{
    enum { SIGNALLING = 1, QUIET = 2, INFINITE = 3, ZERO = 5, SUBNORMAL = 7, NORMAL = 9 };
    if (tc_fp_is_nan(width, x))
        return tc_fp_is_signalling(width, x) ? SIGNALLING : QUIET;
    fpu->met |= TC_MET_CLASS_CODE;
    const uint32_t code = tc_fp_abs(width, tc_fp_flush(width, x));
    const uint32_t if_negative = code == tc_fp_infinity(width)         ? INFINITE
                                 : code == 0                           ? ZERO
                                 : code < tc_fp_smallest_normal(width) ? SUBNORMAL
                                                                       : NORMAL;
    return if_negative + !(x & tc_fp_sign(width));
}

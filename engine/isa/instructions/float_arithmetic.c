/* Sums, products, quotients and roots of floats and halves. */
#include "engine/isa/instructions/lanes.h"

TC_ALWAYS_INLINE uint32_t subtract_floats(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f32_add(fpu, x, y ^ tc_fp_sign(TC_F32));
}

TC_ALWAYS_INLINE uint32_t subtract_halves(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f16_add(fpu, x, y ^ tc_fp_sign(TC_F16));
}

TC_ALWAYS_INLINE uint32_t add_float_magnitudes(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f32_add(fpu, tc_fp_abs(TC_F32, x), tc_fp_abs(TC_F32, y));
}

TC_ALWAYS_INLINE uint32_t add_half_magnitudes(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    return tc_f16_add(fpu, tc_fp_abs(TC_F16, x), tc_fp_abs(TC_F16, y));
}

TC_ALWAYS_INLINE uint32_t sum_pair(tc_fpu *fpu, uint32_t halves)
{
    const uint32_t lower = tc_f16_widen(fpu, halves & 0xffff);
    const uint32_t upper = tc_f16_widen(fpu, halves >> 16);
    return tc_f32_add(fpu, lower, upper);
}

TC_ALWAYS_INLINE uint32_t invert(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_divide(fpu, tc_f32_bits(1), x);
}

/* The four widths of one operation. */
#define ARITHMETIC(name, on_floats, on_halves)                      \
    TC_BINARY(f32##name, on_floats, 1, TC_F32, TC_RAISES)           \
    TC_BINARY(f32v2##name, on_floats, 2, TC_F32, TC_RAISES)         \
    TC_BINARY(f16v2##name, on_halves, 2, TC_F16, TC_ROUNDS_TO_HALF) \
    TC_BINARY(f16v4##name, on_halves, 4, TC_F16, TC_ROUNDS_TO_HALF)

ARITHMETIC(add, tc_f32_add, tc_f16_add)
ARITHMETIC(sub, subtract_floats, subtract_halves)
ARITHMETIC(mul, tc_f32_multiply, tc_f16_multiply)
ARITHMETIC(absadd, add_float_magnitudes, add_half_magnitudes)
TC_BINARY(f32div, tc_f32_divide, 1, TC_F32, TC_RAISES)
TC_UNARY(f32oox, invert, 1, TC_F32, TC_F32, TC_RAISES)
TC_UNARY(f32sqrt, tc_f32_root, 1, TC_F32, TC_F32, TC_RAISES)
TC_UNARY(f32oorx, tc_f32_inverse_root, 1, TC_F32, TC_F32, TC_RAISES)
TC_UNARY(f16v2sum, sum_pair, 1, 2 * TC_F16, TC_F32, TC_RAISES)
TC_UNARY(f16v4sum, sum_pair, 2, 2 * TC_F16, TC_F32, TC_RAISES)

static const tc_form forms[] = {
    TC_SPREAD_FORMS(add, "Adds", ""),
    TC_SPREAD_FORMS(sub, "Subtracts", ", the second from the first"),
    TC_SPREAD_FORMS(mul, "Multiplies", ""),
    TC_UNSPREAD_FORMS(absadd, "Adds the magnitudes of", ""),
    TC_FLOAT_FORM(f16v2sum, 1, "Adds the two halves of a register, giving a float.", TC_A_OUT(1),
                  TC_A(1)),
    TC_FLOAT_FORM(f16v4sum, 1, "Adds the two halves of each register, giving two floats.",
                  TC_A_OUT(2), TC_A(2)),
    TC_FLOAT_FORM(f32div, 3, "Divides the first float by the second.", TC_A_OUT(1), TC_A(1),
                  TC_A(1)),
    TC_FLOAT_FORM(f32oox, 3, "Gives one over a float.", TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32sqrt, 5, "Gives the square root of a float.", TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32oorx, 4, "Gives one over the square root of a float.", TC_A_OUT(1), TC_A(1)),
};

const tc_form_family tc_float_arithmetic_forms = {"Floating-point arithmetic", TC_COUNT(forms),
                                                  forms};

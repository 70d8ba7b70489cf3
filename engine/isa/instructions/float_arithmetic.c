/* Sums, products, quotients and roots of floats and halves. */
#include "engine/isa/instructions/float_pair.h"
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

TC_ALWAYS_INLINE void floats(tc_core *core, const tc_op *op, tc_binary *operation,
                             tc_pair_operation on_pair, unsigned count)
{
    (void)on_pair;
    tc_lanes_binary(core, op, operation, count, TC_F32, TC_RAISES);
}

TC_ALWAYS_INLINE bool floats_quickly(tc_core *core, const tc_op *op, tc_binary *operation,
                                     tc_pair_operation on_pair, unsigned count)
{
    (void)operation;
    return tc_pair_compute(core, op, on_pair, count);
}

#define ON_FLOATS(name, operation, on_pair)                        \
    TC_QUICK_INSTRUCTION(f32##name, floats, operation, on_pair, 1) \
    TC_QUICK_INSTRUCTION(f32v2##name, floats, operation, on_pair, 2)
#define ON_HALVES(name, operation)                                  \
    TC_BINARY(f16v2##name, operation, 2, TC_F16, TC_ROUNDS_TO_HALF) \
    TC_BINARY(f16v4##name, operation, 4, TC_F16, TC_ROUNDS_TO_HALF)

ON_FLOATS(add, tc_f32_add, TC_PAIR_ADD)
ON_FLOATS(sub, subtract_floats, TC_PAIR_SUBTRACT)
ON_FLOATS(mul, tc_f32_multiply, TC_PAIR_MULTIPLY)
TC_BINARY(f32absadd, add_float_magnitudes, 1, TC_F32, TC_RAISES)
TC_BINARY(f32v2absadd, add_float_magnitudes, 2, TC_F32, TC_RAISES)
ON_HALVES(add, tc_f16_add)
ON_HALVES(sub, subtract_halves)
ON_HALVES(mul, tc_f16_multiply)
ON_HALVES(absadd, add_half_magnitudes)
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

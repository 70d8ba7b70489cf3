/* Conversions between floats, halves and integers. */
#include "engine/isa/instructions/lanes.h"

TC_ALWAYS_INLINE uint32_t unchanged(tc_fpu *fpu, uint32_t x)
{
    (void)fpu;
    return x;
}

TC_ALWAYS_INLINE uint32_t to_signed(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_to_integer(fpu, x, TC_INT);
}

TC_ALWAYS_INLINE uint32_t to_unsigned(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_to_integer(fpu, x, TC_UINT);
}

TC_ALWAYS_INLINE uint32_t from_signed(tc_fpu *fpu, uint32_t x)
{
    (void)fpu;
    return tc_f32_bits((float)(int32_t)x);
}

TC_ALWAYS_INLINE uint32_t from_unsigned(tc_fpu *fpu, uint32_t x)
{
    (void)fpu;
    return tc_f32_bits((float)x);
}

/* These two are exact up to their last rounding. */
TC_ALWAYS_INLINE uint32_t centre_float(tc_fpu *fpu, uint32_t x)
{
    (void)fpu;
    return tc_f32_bits((float)((x + 0.5) * 0x1p-32 - 0.5));
}

TC_ALWAYS_INLINE uint32_t centre_half(tc_fpu *fpu, uint32_t x)
{
    return tc_f32_to_f16(fpu, tc_f32_bits(((float)x + 0.5F) * 0x1p-16F - 0.5F));
}

TC_UNARY(f16tof32, tc_f16_to_f32, 1, TC_F16, TC_F32, TC_RAISES)
TC_UNARY(f16v2tof32, tc_f16_to_f32, 2, TC_F16, TC_F32, TC_RAISES)
TC_UNARY(f32v2tof16, unchanged, 2, TC_F32, TC_F16, TC_ROUNDS_TO_HALF)
TC_UNARY(f32v4tof16, unchanged, 4, TC_F32, TC_F16, TC_ROUNDS_TO_HALF)
TC_UNARY(f32toi32, to_signed, 1, TC_F32, 32, TC_RAISES)
TC_UNARY(f32toui32, to_unsigned, 1, TC_F32, 32, TC_RAISES)
TC_UNARY(f32fromi32, from_signed, 1, 32, TC_F32, TC_RAISES_NOTHING)
TC_UNARY(f32fromui32, from_unsigned, 1, 32, TC_F32, TC_RAISES_NOTHING)
TC_UNARY(f32sufromui, centre_float, 1, 32, TC_F32, TC_RAISES_NOTHING)
TC_UNARY(f32v2sufromui, centre_float, 2, 32, TC_F32, TC_RAISES_NOTHING)
TC_UNARY(f16v2sufromui, centre_half, 2, 16, TC_F16, TC_RAISES_NOTHING)
TC_UNARY(f16v4sufromui, centre_half, 4, 16, TC_F16, TC_RAISES_NOTHING)

static void f32tof16(tc_core *core, const tc_op *op)
{
    tc_fpu fpu = tc_fpu_start(core);
    tc_word lane = tc_get_part(core, op, 1, 0);
    tc_lanes_round_to_half(core, op, &fpu, &lane, 1);
    tc_lanes_put(core, op, &fpu, (tc_word[]){lane, lane}, 2, TC_F16);
}

static void f32int(tc_core *core, const tc_op *op)
{
    tc_fpu fpu = {0};
    const tc_word mode = tc_word_known(op->numbers[2] & 7);
    const tc_word whole = tc_lane_binary(&fpu, tc_f32_round, tc_get(core, op, 1), mode);
    tc_lanes_put(core, op, &fpu, &whole, 1, TC_F32);
}

static const tc_form forms[] = {
    TC_FLOAT_FORM(f16tof32, 1, "Converts the lower half of a register to a float.", TC_A_OUT(1),
                  TC_A(1)),
    TC_FLOAT_FORM(f16v2tof32, 1, "Converts 2 halves to floats.", TC_A_OUT(2), TC_A(1)),
    TC_FLOAT_FORM(f32tof16, 1, "Converts a float to a half, which it gives in both lanes.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32v2tof16, 1, "Converts 2 floats to halves.", TC_A_OUT(1), TC_A(2)),
    TC_FLOAT_FORM(f32v4tof16, 1, "Converts 4 floats to halves.", TC_A_OUT(2), TC_A(4)),
    TC_FLOAT_FORM(f32int, 1,
                  "Rounds a float to a whole number: 0 to nearest even, 1 up, 2 down, 3 toward "
                  "zero, and 4 to nearest with ties away from zero.",
                  TC_A_OUT(1), TC_A(1), TC_ZIMM(4)),
    TC_FLOAT_FORM(f32toi32, 1,
                  "Converts a float to the nearest signed integer, or to 0x80000000 if that fails.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32toui32, 1,
                  "Converts a float to the nearest unsigned integer, or to 0 if that fails.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32fromi32, 1, "Converts a signed integer to a float.", TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32fromui32, 1, "Converts an unsigned integer to a float.", TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32sufromui, 1, "Maps an unsigned integer evenly to a float from -0.5 to 0.5.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32v2sufromui, 1, "Maps 2 unsigned integers evenly to floats from -0.5 to 0.5.",
                  TC_A_OUT(2), TC_A(2)),
    TC_FLOAT_FORM(f16v2sufromui, 1, "Maps 2 unsigned shorts evenly to halves from -0.5 to 0.5.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f16v4sufromui, 1, "Maps 4 unsigned shorts evenly to halves from -0.5 to 0.5.",
                  TC_A_OUT(2), TC_A(2)),
};

const tc_form_family tc_float_conversion_forms = {"Floating-point conversions", TC_COUNT(forms),
                                                  forms};

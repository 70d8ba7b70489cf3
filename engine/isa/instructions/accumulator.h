/* The ways into and out of an accumulator. An overflow on the way in leaves an infinity, and is
 * flagged only when that is read out. */
#ifndef TC_ISA_INSTRUCTIONS_ACCUMULATOR_H
#define TC_ISA_INSTRUCTIONS_ACCUMULATOR_H

#include "engine/isa/instructions/lanes.h"

TC_ALWAYS_INLINE tc_word tc_accumulator_add(tc_word x, tc_word y)
{
    tc_fpu ignored = {0};
    return tc_lane_binary(&ignored, tc_f32_add, x, y);
}

TC_ALWAYS_INLINE uint32_t tc_accumulator_admit(tc_fpu *fpu, uint32_t x)
{
    return tc_fp_admit(fpu, TC_F32, x);
}

TC_ALWAYS_INLINE uint32_t tc_accumulator_product(tc_fpu *fpu, uint32_t x, uint32_t y)
{
    tc_fpu own = {0};
    const uint32_t bits = tc_f32_multiply(&own, x, y);
    fpu->met |= own.met & TC_FP_INVALID;
    return bits;
}

/* One lane of an operand, as a float. */
TC_ALWAYS_INLINE tc_word tc_accumulator_take(tc_fpu *fpu, const tc_core *core, const tc_op *op,
                                             size_t operand, unsigned width, unsigned lane)
{
    const tc_word x = tc_lane_get(core, op, operand, width, lane);
    return width == TC_F16 ? tc_lane_unary(fpu, tc_f16_widen, x)
                           : tc_lane_unary(fpu, tc_accumulator_admit, x);
}

TC_ALWAYS_INLINE uint32_t tc_accumulator_as_float(tc_fpu *fpu, uint32_t x)
{
    fpu->met |= tc_fp_abs(TC_F32, x) == tc_fp_infinity(TC_F32) ? TC_FP_OVERFLOW : 0;
    return tc_fp_is_nan(TC_F32, x) ? TC_FLOAT_NAN : tc_fp_flush(TC_F32, x);
}

/* Ends an instruction that gives the values `held` as floats or halves, in its first operand.
 * Halves are rounded as $FP_CTL says, so `fpu` must come from tc_fpu_start. */
TC_ALWAYS_INLINE void tc_accumulators_put(tc_core *core, const tc_op *op, tc_fpu *fpu,
                                          const tc_word *held, unsigned count, unsigned width)
{
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count)
        lanes[i] = tc_lane_unary(fpu, tc_accumulator_as_float, held[i]);
    if (width == TC_F16)
        tc_lanes_round_to_half(core, op, fpu, lanes, count);
    tc_lanes_put(core, op, fpu, lanes, count, width);
}

#endif

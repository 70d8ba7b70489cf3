/* Conversions between halves and quarters, and the classes of quarters. $FP_NFMT gives the
 * quarters' format, and a conversion in either direction multiplies by 2 to the power of $FP_SCL.
 */
#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/lanes.h"
#include "engine/isa/instructions/narrow.h"

enum { LANES_MAX = 8, SCALE_SIGN = 0x20 };

static const tc_narrow_format *chosen_format(tc_core *core)
{
    tc_core_use_quarter_settings(core, TC_REGISTERS_FORMAT);
    return &tc_narrow_quarters[(core->csrs[TC_CSR_FP_NFMT].bits & TC_REGISTERS_FORMAT) != 0];
}

static double chosen_factor(tc_core *core)
{
    tc_core_use_quarter_settings(core, TC_QUARTER_SCALE);
    return tc_power_of_two((int)(core->csrs[TC_CSR_FP_SCL].bits ^ SCALE_SIGN) - SCALE_SIGN);
}

static void to_quarters(tc_core *core, const tc_op *op, unsigned count)
{
    const tc_narrow_format *format = chosen_format(core);
    const double factor = chosen_factor(core);
    tc_fpu fpu = tc_fpu_start(core);
    tc_word lanes[LANES_MAX];
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = tc_lane_unary(&fpu, tc_f16_widen, tc_lane_get(core, op, 1, TC_F16, i));
        /* A float holds any half at any scale exactly. */
        lanes[i].bits = tc_f32_bits((float)(tc_f32_value(lanes[i].bits) * factor));
    }
    if (tc_fpu_is_stochastic(core))
        tc_stochastic_round_for_quarter(core, op, lanes, count, format);
    for (unsigned i = 0; i < count; i++) {
        tc_fpu lane = {.nanoo = fpu.nanoo};
        const uint32_t bits = tc_narrow_round(&lane, format, tc_f32_value(lanes[i].bits));
        lanes[i] = tc_lane_settle(&fpu, lane, bits, lanes[i].unknown);
    }
    for (; count * TC_F8 < 32; count++) /* a pair is given in both halves of its register */
        lanes[count] = lanes[count - 2];
    tc_lanes_put(core, op, &fpu, lanes, count, TC_F8);
}

static void to_halves(tc_core *core, const tc_op *op, unsigned count)
{
    const tc_narrow_format *format = chosen_format(core);
    const double factor = chosen_factor(core);
    tc_fpu fpu = tc_fpu_start(core);
    tc_word lanes[TC_RESULT_LANES_MAX];
    for (unsigned i = 0; i < count; i++) {
        const tc_word x = tc_lane_get(core, op, 1, TC_F8, i);
        tc_fpu lane = {.nanoo = fpu.nanoo};
        const double value = tc_narrow_read_quarter(&lane, format, x.bits) * factor;
        const uint32_t bits = tc_narrow_round(&lane, &tc_narrow_half, value);
        lanes[i] = tc_lane_settle(&fpu, lane, bits, x.unknown);
    }
    tc_lanes_put(core, op, &fpu, lanes, count, TC_F16);
}

TC_INSTRUCTION(f16v2tof8, to_quarters, 2)
TC_INSTRUCTION(f16v8tof8, to_quarters, 8)
TC_INSTRUCTION(f8v2tof16, to_halves, 2)
TC_INSTRUCTION(f8v4tof16, to_halves, 4)

static uint32_t half_of_same_class(const tc_narrow_format *format, uint32_t x)
{
    if (x == format->nan)
        return tc_fp_infinity(TC_F16) + 1; /* a signalling NaN */
    const uint32_t code = tc_fp_abs(TC_F8, x), sign = x == code ? 0 : tc_fp_sign(TC_F16);
    return sign | (code >> format->digits ? tc_fp_smallest_normal(TC_F16) : code);
}

static void f8v4class(tc_core *core, const tc_op *op)
{
    tc_fpu fpu = {0};
    tc_word lanes[4];
    for (unsigned i = 0; i < TC_COUNT(lanes); i++) {
        const tc_word x = tc_lane_get(core, op, 1, TC_F8, i);
        const uint32_t half = half_of_same_class(chosen_format(core), x.bits);
        lanes[i] = x.unknown ? (tc_word){0, UINT32_MAX}
                             : tc_word_known(tc_fp_classify(&fpu, TC_F16, half));
    }
    tc_lanes_put(core, op, &fpu, lanes, TC_COUNT(lanes), TC_F8);
}

/* clang-format off */
#define QUARTER_FORM(name, results, sources, meaning) \
    {#name, {TC_A_OUT(results), TC_A(sources)}, TC_ON_WORKER | TC_AUX | TC_IPU21_ONLY, 1, name, \
     meaning}
#define SCALED " Each is multiplied by 2 to the power of $FP_SCL."

static const tc_form forms[] = {
    QUARTER_FORM(f16v2tof8, 1, 1,
                 "Converts 2 halves to quarters, which it gives twice over." SCALED),
    QUARTER_FORM(f16v8tof8, 2, 4, "Converts 8 halves to quarters." SCALED),
    QUARTER_FORM(f8v2tof16, 1, 1, "Converts the lower 2 quarters of a register to halves." SCALED),
    QUARTER_FORM(f8v4tof16, 2, 1, "Converts 4 quarters to halves." SCALED),
    QUARTER_FORM(f8v4class, 1, 1,
                 "Gives the classes of 4 quarters, a byte each. The error code, 0x80, counts as a "
                 "signalling NaN."),
};
/* clang-format on */

const tc_form_family tc_quarter_forms = {"Quarter", TC_COUNT(forms), forms};

/* Exponentials, logarithms, the sigmoid and tanh. Each is computed as a double and rounded once, to
 * nearest; stochastic rounding does not apply. The ISA manual (section 4.1.3.1) promises that
 * result for halves, except from the sigmoid. Otherwise it gives only a bound, and the case gets a
 * note. */
#include "engine/isa/instructions/elementary.h"
#include "engine/isa/instructions/lanes.h"
#include "engine/isa/instructions/narrow.h"

#include <math.h>

typedef struct {
    double value;
    bool is_certain; /* it is one of the manual's special cases */
} answer;

/* x is never a NaN. */
typedef answer function(tc_fpu *fpu, double x);

static answer exp_of(tc_fpu *fpu, double x)
{
    (void)fpu;
    return (answer){x == INFINITY ? x : tc_elementary_exp(x), isinf(x)};
}

static answer exp2_of(tc_fpu *fpu, double x)
{
    (void)fpu;
    return (answer){x == INFINITY ? x : tc_elementary_exp2(x), isinf(x)};
}

/* For a zero, a negative number or an infinity. */
static answer special_logarithm(tc_fpu *fpu, double x)
{
    fpu->met |= x == 0 ? TC_FP_DIVIDE_BY_ZERO : x < 0 ? TC_FP_INVALID : 0;
    return (answer){x == 0 ? -INFINITY : x < 0 ? NAN : x, true};
}

static answer ln_of(tc_fpu *fpu, double x)
{
    if (x <= 0 || isinf(x))
        return special_logarithm(fpu, x);
    return (answer){tc_elementary_ln(x), false};
}

static answer log2_of(tc_fpu *fpu, double x)
{
    if (x <= 0 || isinf(x))
        return special_logarithm(fpu, x);
    return (answer){tc_elementary_log2(x), false};
}

static answer sigm_of(tc_fpu *fpu, double x)
{
    (void)fpu;
    if (fabs(x) < 0x1p-24)
        return (answer){0.5, true};
    if (x < -104 || x >= 18)
        return (answer){x < 0 ? 0 : 1, true};
    return (answer){1 / (1 + tc_elementary_exp(-x)), false};
}

static answer tanh_of(tc_fpu *fpu, double x)
{
    (void)fpu;
    return (answer){tc_elementary_tanh(x), x == 0};
}

static uint32_t apply_to_float(tc_fpu *fpu, function *of, uint32_t x)
{
    x = tc_fp_admit(fpu, TC_F32, x);
    if (x == TC_FLOAT_NAN)
        return x;
    const answer y = of(fpu, tc_f32_value(x));
    if (isnan(y.value))
        return TC_FLOAT_NAN;
    /* This far outside the normal range, any result within the bound is a zero or an infinity. */
    const bool is_far_out = fabs(y.value) < 0x1p-127 || fabs(y.value) > 0x1p129;
    fpu->met |= y.is_certain || is_far_out ? 0 : TC_MET_FLOAT_FUNCTION;
    const float rounded = (float)y.value;
    fpu->met |= isinf(rounded) && !isinf(y.value) ? TC_FP_OVERFLOW : 0;
    return tc_fp_flush(TC_F32, tc_f32_bits(rounded));
}

/* `doubt` is what an uncertain result meets. */
static uint32_t apply_to_half(tc_fpu *fpu, function *of, uint32_t x, uint32_t doubt)
{
    const float value = tc_f16_operand(fpu, x);
    if (isnan(value))
        return TC_HALF_NAN;
    const answer y = of(fpu, value);
    fpu->met |= y.is_certain ? 0 : doubt;
    /* The logarithm of zero ends as an overflow does, but without that flag. */
    tc_fpu unheard = *fpu;
    return tc_narrow_round(isinf(y.value) ? &unheard : fpu, &tc_narrow_half, y.value);
}

#define FUNCTION(name, half_doubt)                                     \
    static uint32_t name##_of_float(tc_fpu *fpu, uint32_t x)           \
    {                                                                  \
        return apply_to_float(fpu, name##_of, x);                      \
    }                                                                  \
    static uint32_t name##_of_half(tc_fpu *fpu, uint32_t x)            \
    {                                                                  \
        return apply_to_half(fpu, name##_of, x, half_doubt);           \
    }                                                                  \
    TC_UNARY(f32##name, name##_of_float, 1, TC_F32, TC_F32, TC_RAISES) \
    TC_UNARY(f16v2##name, name##_of_half, 2, TC_F16, TC_F16, TC_RAISES)

FUNCTION(exp, 0)
FUNCTION(exp2, 0)
FUNCTION(ln, 0)
FUNCTION(log2, 0)
FUNCTION(sigm, TC_MET_HALF_SIGMOID)
FUNCTION(tanh, 0)

#define FUNCTION_FORMS(name, float_cycles, half_cycles, what)                                    \
    TC_FLOAT_FORM(f32##name, float_cycles, "Gives " what " a float.", TC_A_OUT(1), TC_A(1)),     \
        TC_FLOAT_FORM(f16v2##name, half_cycles, "Gives " what " each of 2 halves.", TC_A_OUT(1), \
                      TC_A(1))

static const tc_form forms[] = {
    FUNCTION_FORMS(exp, 3, 2, "e to the power of"),
    FUNCTION_FORMS(exp2, 3, 2, "2 to the power of"),
    FUNCTION_FORMS(ln, 6, 2, "the natural logarithm of"),
    FUNCTION_FORMS(log2, 6, 2, "the logarithm to base 2 of"),
    FUNCTION_FORMS(sigm, 5, 2, "the sigmoid, 1 / (1 + e^-x), of"),
    FUNCTION_FORMS(tanh, 5, 1, "the hyperbolic tangent of"),
};

const tc_form_family tc_transcendental_forms = {"Transcendental functions", TC_COUNT(forms), forms};

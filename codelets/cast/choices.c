/* Finds the cast results that rest on a choice of the model, and so are no evidence about
 * hardware. */
#include "codelets/cast/cast.h"

#include "engine/numeric/element.h"
#include "engine/numeric/real.h"
#include "engine/numeric/widest.h"

#include <math.h>

static const char *const notes[TC_CAST_CHOICE_COUNT] = {
    [TC_CAST_HALF_INFINITY] = "a half infinity widens to a float infinity, as on ipu21; the ISA "
                              "manual does not settle that for this device",
    [TC_CAST_OUT_OF_RANGE] = "a value that an 8- or 16-bit integer cannot hold keeps the low bits "
                             "of its conversion to 32 bits",
    [TC_CAST_OVERFLOW] = "overflow gives NaN unless the test sets `nanoo: false`",
    [TC_CAST_WIDE_BOOL] = "a bool byte above 1 counts as 1",
    [TC_CAST_NAN_TO_BOOL] = "a cast to bool is a comparison, so it traps on a quiet NaN",
    [TC_CAST_QUARTER_NAN] = "quarter's NaN does not trap where quarter is done in software",
    [TC_CAST_QUARTER_TO_HALF] = "a quarter that overflows a half obeys `nanoo`, where upstream's "
                                "ipu2 routine always saturates",
    [TC_CAST_FAR_SCALE] = "the scale is applied exactly, though upstream's routine for this device "
                          "goes wrong at it",
    [TC_CAST_LOWEST_SCALE] = "`to-scale: -32` is applied exactly, though the hardware would need a "
                             "scale of +32 for it, which $FP_SCL cannot hold",
    [TC_CAST_NO_ELEMENTS] = "a row of no elements does nothing",
};

void tc_cast_note_choices(uint32_t choices, tc_findings *findings)
{
    for (unsigned choice = 0; choice < TC_CAST_CHOICE_COUNT; choice++)
        if (choices & TC_CAST_CHOICE(choice))
            tc_findings_add(findings, TC_NOTE, "rests on a choice of the model: %s", notes[choice]);
}

static uint32_t choice_if(bool holds, tc_cast_choice choice)
{
    return holds ? TC_CAST_CHOICE(choice) : 0;
}

/* A NaN counts as the largest. */
TC_WIDEST_VECTORS
static float largest_magnitude(const float *values, size_t n_values)
{
    int32_t highest = 0;
    for (size_t i = 0; i < n_values; i++) {
        const int32_t code = (int32_t)(tc_element_get(TC_FLOAT, values, i) & INT32_MAX);
        highest = TC_MAX(highest, code);
    }
    float magnitude;
    memcpy(&magnitude, &highest, sizeof magnitude);
    return magnitude;
}

/* Whether a magnitude lies strictly between the bounds. */
TC_WIDEST_VECTORS
static bool any_between(const float *values, size_t n_values, float low, float high)
{
    int found = 0;
    for (size_t i = 0; i < n_values; i++)
        found |= (fabsf(values[i]) > low) & (fabsf(values[i]) < high);
    return found;
}

/* Whether a value is a NaN, or at or beyond a bound. */
TC_WIDEST_VECTORS
static bool any_outside(const float *values, size_t n_values, float low, float high)
{
    int found = 0;
    for (size_t i = 0; i < n_values; i++)
        found |= !((values[i] > low) & (values[i] < high));
    return found;
}

static uint32_t choices_of_non_finite(const float *values, size_t n_values, tc_conversion how,
                                      tc_fp_mode mode)
{
    int has_infinity = 0, has_quiet_nan = 0;
    for (size_t i = 0; i < n_values; i++) {
        const int32_t code = (int32_t)(tc_element_get(TC_FLOAT, values, i) & INT32_MAX);
        has_infinity |= code == 0x7f800000;
        has_quiet_nan |= code >= 0x7fc00000;
    }
    const uint32_t choices = choice_if(has_quiet_nan && how.to == TC_BOOL, TC_CAST_NAN_TO_BOOL);
    if (mode.quarter_via_half)
        return choices; /* ipu21, whose manual settles the rest */
    const bool widens = how.from == TC_HALF && how.to != TC_BOOL && how.to != TC_QUARTER;
    const bool to_floating = tc_types[how.to].type_class == TC_FLOATING;
    return choices | choice_if(has_infinity && widens, TC_CAST_HALF_INFINITY) |
           choice_if(has_quiet_nan && how.from == TC_QUARTER && to_floating, TC_CAST_QUARTER_NAN);
}

static uint32_t choices_of_small_float(const float *values, size_t n_values, float magnitude,
                                       tc_conversion how, tc_fp_mode mode)
{
    const uint64_t top = tc_element_highest(how.to);
    const float largest = (float)tc_element_to_double(how.to, how.to_metadata, top);
    const float below = (float)tc_element_to_double(how.to, how.to_metadata, top - 1);
    const float last_to_fit = nextafterf(largest + (largest - below) / 2, 0);
    const bool overflows = isfinite(magnitude)
                               ? magnitude > last_to_fit
                               : any_between(values, n_values, last_to_fit, INFINITY);
    if (!mode.nanoo || !overflows)
        return 0;
    return TC_CAST_CHOICE(TC_CAST_OVERFLOW) |
           choice_if(how.from == TC_QUARTER && how.to == TC_HALF && !mode.quarter_via_half,
                     TC_CAST_QUARTER_TO_HALF);
}

static uint32_t choices_of_integer(const float *values, size_t n_values, tc_conversion how)
{
    if (tc_type_size(how.to) > 2)
        return 0;
    if (tc_type_size(how.to) == 1 && how.from != TC_QUARTER)
        return 0; /* upstream clamps these */
    const float count = (float)(UINT64_C(1) << 8 * tc_type_size(how.to));
    const float lowest = tc_types[how.to].type_class == TC_SIGNED ? -count / 2 : 0;
    return choice_if(any_outside(values, n_values, lowest - 1, lowest + count),
                     TC_CAST_OUT_OF_RANGE);
}

uint32_t tc_cast_choices_of_values(const float *values, size_t n_values, tc_conversion how,
                                   tc_fp_mode mode)
{
    const float magnitude = largest_magnitude(values, n_values);
    const uint32_t choices =
        isfinite(magnitude) ? 0 : choices_of_non_finite(values, n_values, how, mode);
    if (how.to == TC_FLOAT || how.to == TC_BOOL)
        return choices;
    if (how.to == TC_HALF || how.to == TC_QUARTER)
        return choices | choices_of_small_float(values, n_values, magnitude, how, mode);
    return choices | choices_of_integer(values, n_values, how);
}

uint32_t tc_cast_choices_of_scales(tc_conversion how, tc_fp_mode mode)
{
    if (mode.quarter_via_half)
        return choice_if(how.to == TC_QUARTER && tc_metadata_scale(how.to_metadata) == -32,
                         TC_CAST_LOWEST_SCALE);
    const int scale = tc_metadata_scale(how.from_metadata);
    const bool is_far =
        how.from_metadata & TC_F143 ? scale < -31 || scale > 8 : scale < -24 || scale > 15;
    return choice_if(how.from == TC_QUARTER && how.to == TC_HALF && is_far, TC_CAST_FAR_SCALE);
}

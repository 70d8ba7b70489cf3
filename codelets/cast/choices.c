/* Finds the cast results that rest on a choice of the model, and so are no evidence about
 * hardware. */
#include "codelets/cast/cast.h"

#include "engine/numeric/element.h"
#include "engine/numeric/real.h"
#include "engine/numeric/widest.h"

#include <math.h>

static const char *const notes[TC_CAST_CHOICE_COUNT] = {
    [TC_CAST_INFINITY] = "an infinity that enters or leaves a half counts as a signalling NaN",
    [TC_CAST_OUT_OF_RANGE] = "a value that the integer cannot hold saturates to 32 bits and keeps "
                             "the low bits, and a NaN gives 0",
    [TC_CAST_NEAR_OVERFLOW] = "overflow is judged after rounding",
    [TC_CAST_OVERFLOW] = "overflow gives NaN unless the test sets `nanoo: false`",
    [TC_CAST_FLOAT_SUBNORMAL] = "a subnormal float counts as zero",
    [TC_CAST_WIDE_BOOL] = "a bool byte above 1 counts as 1",
    [TC_CAST_QUIET_NAN] = "a quiet NaN does not trap",
    [TC_CAST_QUARTER_TO_HALF] = "a quarter that no half equals is rounded to nearest and obeys "
                                "`nanoo`, where upstream's ipu2 routine always saturates",
    [TC_CAST_FAR_SCALE] = "the scale is applied exactly, though upstream's routine for this device "
                          "goes wrong at it",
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

static uint32_t choices_of_non_finite(const float *values, size_t n_values, tc_conversion how)
{
    int has_infinity = 0, has_quiet_nan = 0, has_nan = 0;
    for (size_t i = 0; i < n_values; i++) {
        const int32_t code = (int32_t)(tc_element_get(TC_FLOAT, values, i) & INT32_MAX);
        has_infinity |= code == 0x7f800000;
        has_nan |= code > 0x7f800000;
        has_quiet_nan |= code >= 0x7fc00000;
    }
    const bool to_integer = how.to != TC_BOOL && tc_types[how.to].type_class != TC_FLOATING;
    const bool meets_half = how.from == TC_HALF || how.to == TC_HALF;
    return choice_if(has_infinity && meets_half && how.to != TC_BOOL && how.to != TC_QUARTER,
                     TC_CAST_INFINITY) |
           choice_if(has_nan && to_integer, TC_CAST_OUT_OF_RANGE) |
           choice_if(has_quiet_nan && !to_integer, TC_CAST_QUIET_NAN);
}

static uint32_t choices_of_small_float(const float *values, size_t n_values, tc_conversion how,
                                       tc_fp_mode mode)
{
    const uint64_t top = tc_element_highest(how.to);
    const float largest = (float)tc_element_to_double(how.to, how.to_metadata, top);
    const float below = (float)tc_element_to_double(how.to, how.to_metadata, top - 1);
    const bool overflows = any_between(values, n_values, largest, INFINITY);
    uint32_t choices = choice_if(overflows && mode.nanoo, TC_CAST_OVERFLOW);
    if (choices && any_between(values, n_values, largest, largest + (largest - below) / 2))
        choices |= TC_CAST_CHOICE(TC_CAST_NEAR_OVERFLOW);
    if (how.from != TC_QUARTER || how.to != TC_HALF)
        return choices;

    /* Upstream's ipu2 routine settles every result but an overflow to NaN. */
    bool is_open = overflows && (mode.nanoo || mode.quarter_via_half);
    for (size_t i = 0; mode.quarter_via_half && i < n_values; i++) {
        const float steps = values[i] * 0x1p24F;
        is_open |= fabsf(steps) < 16 && steps != (float)(int)steps;
    }
    return choices | choice_if(is_open, TC_CAST_QUARTER_TO_HALF);
}

static uint32_t choices_of_integer(const float *values, size_t n_values, tc_conversion how)
{
    if (tc_type_size(how.to) == 1 && how.from != TC_QUARTER)
        return 0; /* upstream clamps these */
    const float count = (float)(UINT64_C(1) << 8 * tc_type_size(how.to));
    const float lowest = tc_types[how.to].type_class == TC_SIGNED ? -count / 2 : 0;
    const float too_low = how.to == TC_INT ? lowest - 256 : lowest - 1;
    return choice_if(any_outside(values, n_values, too_low, lowest + count), TC_CAST_OUT_OF_RANGE);
}

uint32_t tc_cast_choices_of_values(const float *values, size_t n_values, tc_conversion how,
                                   tc_fp_mode mode)
{
    uint32_t choices = 0;
    if (tc_types[how.from].type_class == TC_FLOATING &&
        any_outside(values, n_values, -INFINITY, INFINITY))
        choices = choices_of_non_finite(values, n_values, how);
    if (how.to == TC_FLOAT)
        return choices;
    if (how.to == TC_HALF || how.to == TC_QUARTER)
        return choices | choices_of_small_float(values, n_values, how, mode);
    if (how.to == TC_BOOL)
        return choices |
               choice_if(any_between(values, n_values, 0, 0x1p-126F), TC_CAST_FLOAT_SUBNORMAL);
    return choices | choices_of_integer(values, n_values, how);
}

uint32_t tc_cast_choices_of_scales(tc_conversion how, tc_fp_mode mode)
{
    if (mode.quarter_via_half)
        return choice_if(how.to == TC_QUARTER && tc_metadata_scale(how.to_metadata) == -32,
                         TC_CAST_FAR_SCALE);
    const int scale = tc_metadata_scale(how.from_metadata);
    const bool is_far =
        how.from_metadata & TC_F143 ? scale < -31 || scale > 8 : scale < -24 || scale > 15;
    return choice_if(how.from == TC_QUARTER && how.to == TC_HALF && is_far, TC_CAST_FAR_SCALE);
}

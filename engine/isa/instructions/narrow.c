/* Counts a value in units of its format's last digit (sections 2.10.4.2 and 2.10.4.3 of the ISA
 * manual). */
#include "engine/isa/instructions/narrow.h"

#include <math.h>

const tc_narrow_format tc_narrow_half = {TC_F16, 10, -14, 0x7bff, TC_HALF_NAN};
const tc_narrow_format tc_narrow_quarters[2] = {{TC_F8, 2, -15, 0x7f, TC_QUARTER_NAN},
                                                {TC_F8, 3, -7, 0x7f, TC_QUARTER_NAN}};

double tc_narrow_read_quarter(tc_fpu *fpu, const tc_narrow_format *format, uint32_t x)
{
    if (x == format->nan) {
        fpu->met |= TC_FP_INVALID;
        return NAN;
    }
    const uint32_t code = tc_fp_abs(TC_F8, x);
    const int doublings = TC_MAX((int)(code >> format->digits) - 1, 0);
    const uint32_t units = code - ((uint32_t)doublings << format->digits);
    const double size = units * tc_power_of_two(format->min_exponent + doublings - format->digits);
    return x == code ? size : -size;
}

uint32_t tc_narrow_round(tc_fpu *fpu, const tc_narrow_format *format, double value)
{
    if (isnan(value))
        return format->nan;
    const double size = TC_MIN(fabs(value), 0x1p17); /* which overflows every format */
    const int exponent = TC_MAX(tc_exponent_of(size), format->min_exponent);
    /* Doubles above 2^52 are whole numbers, so the sum rounds. */
    const double units = size * tc_power_of_two(format->digits - exponent) + 0x1p52 - 0x1p52;
    uint32_t code =
        ((uint32_t)(exponent - format->min_exponent) << format->digits) + (uint32_t)units;
    if (code > format->largest) {
        fpu->met |= TC_FP_OVERFLOW | (fpu->nanoo ? TC_FP_INVALID : 0);
        if (fpu->nanoo)
            return format->nan;
        code = format->largest;
    }
    const uint32_t bits = signbit(value) ? tc_fp_sign(format->width) | code : code;
    return bits == format->nan ? 0 : bits; /* a quarter's error code stands where -0 would */
}

/* Rounds to half and float in the host's floating point, for references. It shares nothing with the
 * model's conversions, which kernels use. */
#ifndef TC_NUMERIC_PLAIN_ROUNDING_H
#define TC_NUMERIC_PLAIN_ROUNDING_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

static inline bool tc_plain_half_overflows(double value)
{
    return fabs(value) >= 65520;
}

/* The nearest half, ties to even. The IPU makes no half infinity: one becomes NaN, and so does an
 * overflow under `nanoo`. */
static inline double tc_plain_half_round(double value, bool nanoo)
{
    if (!isfinite(value))
        return NAN;
    if (tc_plain_half_overflows(value))
        return nanoo ? NAN : copysign(65504, value);
    int exponent;
    frexp(value, &exponent);
    const double spacing = ldexp(1, exponent < -13 ? -24 : exponent - 11);
    return nearbyint(value / spacing) * spacing;
}

/* The nearest float, as an operand or a result of arithmetic: on an IPU, a subnormal is a zero. */
static inline double tc_plain_float_round(double value, bool keeps_subnormals)
{
    const double nearest = (float)value;
    return fabs(nearest) < FLT_MIN && !keeps_subnormals ? copysign(0, value) : nearest;
}

#endif

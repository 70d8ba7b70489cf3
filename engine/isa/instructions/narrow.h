/* Half and the two quarter formats: reading a quarter, and rounding an exact value to any of them.
 * Nothing here calls engine/numeric, whose conversions are the reference for these. */
#ifndef TC_ISA_INSTRUCTIONS_NARROW_H
#define TC_ISA_INSTRUCTIONS_NARROW_H

#include "engine/isa/instructions/float_math.h"
#include "engine/numeric/real.h"

enum { TC_F8 = 8 };

typedef struct {
    unsigned width;
    int digits;       /* after the point */
    int min_exponent; /* of a normal number */
    uint32_t largest, nan;
} tc_narrow_format;

extern const tc_narrow_format tc_narrow_half;
/* By a format bit of $FP_NFMT: 1.5.2 for 0, and 1.4.3 for 1. */
extern const tc_narrow_format tc_narrow_quarters[2];

/* `exponent` is from -1022 to 1023. */
TC_ALWAYS_INLINE double tc_power_of_two(int exponent)
{
    return tc_f64_value((uint64_t)(exponent + 1023) << 52);
}

/* That of the leading bit. It is -1023 for a zero, and 1024 for an infinity or a NaN. */
TC_ALWAYS_INLINE int tc_exponent_of(double value)
{
    return (int)(tc_f64_bits(value) >> 52 & 0x7ff) - 1023;
}

/* A quarter as an operand, to which the error code is a signalling NaN. */
double tc_narrow_read_quarter(tc_fpu *fpu, const tc_narrow_format *format, uint32_t x);

/* To nearest even. What is too large overflows, to the largest value or to a NaN as NANOO says. */
uint32_t tc_narrow_round(tc_fpu *fpu, const tc_narrow_format *format, double value);

#endif

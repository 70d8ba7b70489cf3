/* Holds the exact value of an element, and rounds it to a floating-point format. Integer arithmetic
 * alone, so that results do not depend on the host and its flags stay as they were. */
#ifndef TC_NUMERIC_REAL_H
#define TC_NUMERIC_REAL_H

#include "engine/numeric/type.h"

enum { TC_QUARTER_NAN = 0x80, TC_HALF_NAN = 0x7ece, TC_FLOAT_NAN = 0x7fd9c07e };

/* A code is a bit pattern without its sign. Codes ascend with the magnitude. */
typedef struct {
    int mantissa_bits;
    int min_exponent; /* of the smallest normal value, with a quarter's scale applied */
    uint64_t largest_code, sign_bit, nan;
    bool is_ieee; /* has infinities and -0, as quarter does not */
} tc_format;

static inline int tc_metadata_scale(uint8_t metadata)
{
    return (metadata & 0x1f) - (metadata & 0x20);
}

/* `type` is quarter, half or float. */
static inline tc_format tc_format_of(tc_type type, uint8_t metadata)
{
    if (type == TC_FLOAT)
        return (tc_format){23, -126, 0x7f7fffff, 0x80000000, TC_FLOAT_NAN, true};
    if (type == TC_HALF)
        return (tc_format){10, -14, 0x7bff, 0x8000, TC_HALF_NAN, true};
    if (metadata & TC_F143)
        return (tc_format){3, tc_metadata_scale(metadata) - 7, 0x7f, 0x80, TC_QUARTER_NAN, false};
    return (tc_format){2, tc_metadata_scale(metadata) - 15, 0x7f, 0x80, TC_QUARTER_NAN, false};
}

#define TC_DOUBLE_FORMAT \
    ((tc_format){52, -1022, UINT64_C(0x7fefffffffffffff), UINT64_C(1) << 63, 0, true})

typedef enum { TC_REAL_FINITE, TC_REAL_INFINITE, TC_REAL_QUIET, TC_REAL_SIGNALLING } tc_real_kind;

/* A finite one is significand * 2^exponent. */
typedef struct {
    tc_real_kind kind;
    bool is_negative;
    int exponent;
    uint64_t significand;
} tc_real;

static inline tc_real tc_real_decode(tc_format format, uint64_t bits)
{
    const uint64_t code = bits & (format.sign_bit - 1);
    const uint64_t hidden_bit = UINT64_C(1) << format.mantissa_bits;
    const int field = (int)(code >> format.mantissa_bits);
    tc_real real = {.is_negative = (bits & format.sign_bit) != 0,
                    .exponent = format.min_exponent - format.mantissa_bits + TC_MAX(field - 1, 0),
                    .significand = (code & (hidden_bit - 1)) | (field ? hidden_bit : 0)};
    if (!format.is_ieee && real.is_negative && code == 0)
        real.kind = TC_REAL_QUIET;
    else if (code == format.largest_code + 1)
        real.kind = TC_REAL_INFINITE;
    else if (code > format.largest_code)
        real.kind = code & (hidden_bit >> 1) ? TC_REAL_QUIET : TC_REAL_SIGNALLING;
    return real;
}

static inline uint64_t tc_f64_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tc_f64_value(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline tc_real tc_real_from_double(double value)
{
    return tc_real_decode(TC_DOUBLE_FORMAT, tc_f64_bits(value));
}

/* The magnitude of a finite value in units of 2^exponent, rounded to nearest even or else toward
 * zero. False if that needs more than 64 bits. */
static inline bool tc_real_count_units(tc_real real, int exponent, bool to_nearest, uint64_t *units)
{
    const int dropped = exponent - real.exponent;
    *units = 0;
    if (real.significand == 0 || dropped > 64)
        return true;
    if (dropped <= 0) {
        if (dropped <= -64 || -dropped > __builtin_clzll(real.significand))
            return false;
        *units = real.significand << -dropped;
        return true;
    }
    const uint64_t whole = real.significand >> (dropped - 1) >> 1;
    const uint64_t fraction = real.significand << (64 - dropped);
    *units = whole + (to_nearest & (fraction > (UINT64_C(1) << 63) - (whole & 1)));
    return true;
}

/* The code nearest to a finite value, ties to even. It is above largest_code on overflow. */
static inline uint64_t tc_real_nearest_code(tc_real real, tc_format format)
{
    if (real.significand == 0)
        return 0;
    const int leading = real.exponent + 63 - __builtin_clzll(real.significand);
    const int binade = TC_MAX(leading, format.min_exponent);
    uint64_t units;
    tc_real_count_units(real, binade - format.mantissa_bits, true, &units);
    /* The hidden bit, and a carry out of the mantissa, each add one to the exponent field. */
    return ((uint64_t)(binade - format.min_exponent) << format.mantissa_bits) + units;
}

static inline uint64_t tc_format_pack(tc_format format, bool is_negative, uint64_t code)
{
    return code | ((is_negative & (code != 0 || format.is_ieee)) ? format.sign_bit : 0);
}

/* For integer types and bool. */
static inline tc_real tc_real_from_integer(tc_type type, uint64_t bits)
{
    const uint64_t mask = UINT64_MAX >> (64 - 8 * tc_type_size(type));
    bits &= mask;
    if (type == TC_BOOL)
        return (tc_real){.significand = bits != 0};
    const bool is_negative = tc_types[type].type_class == TC_SIGNED && bits > mask >> 1;
    return (tc_real){.is_negative = is_negative, .significand = is_negative ? -bits & mask : bits};
}

#endif

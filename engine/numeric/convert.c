/* Every conversion is one read to an exact value and one write from it. */
#include "engine/numeric/convert.h"

#include "engine/numeric/real.h"

static inline tc_real read_operand(tc_type type, uint8_t metadata, uint64_t bits, tc_fp_mode mode,
                                   uint32_t *flags)
{
    if (tc_types[type].type_class != TC_FLOATING)
        return tc_real_from_integer(type, bits);
    const tc_format format = tc_format_of(type, metadata);
    tc_real real = tc_real_decode(format, bits);
    if (type == TC_HALF && real.kind == TC_REAL_INFINITE && mode.is_of_release_1_1)
        real.kind = TC_REAL_SIGNALLING;
    if (type == TC_QUARTER && real.kind == TC_REAL_QUIET && mode.quarter_via_half)
        real.kind = TC_REAL_SIGNALLING; /* as the FP8 instructions read it */
    if (type == TC_FLOAT && real.significand >> format.mantissa_bits == 0)
        real.significand = 0; /* float subnormals are flushed */
    if (real.kind == TC_REAL_SIGNALLING)
        *flags |= TC_FP_INVALID;
    return real;
}

static inline uint64_t write_floating(tc_real real, tc_type type, uint8_t metadata, bool nanoo,
                                      uint32_t *flags)
{
    const tc_format format = tc_format_of(type, metadata);
    if (real.kind == TC_REAL_INFINITE && type == TC_FLOAT)
        return tc_format_pack(format, real.is_negative, format.largest_code + 1);
    if (real.kind == TC_REAL_INFINITE)
        *flags |= TC_FP_INVALID;
    if (real.kind != TC_REAL_FINITE)
        return format.nan;

    const uint64_t code = tc_real_nearest_code(real, format);
    if (code <= format.largest_code)
        return tc_format_pack(format, real.is_negative, code);
    *flags |= TC_FP_OVERFLOW | (nanoo ? TC_FP_INVALID : 0);
    return nanoo ? format.nan : tc_format_pack(format, real.is_negative, format.largest_code);
}

/* Two's complement, saturated to `width` bits. A NaN gives 0. */
static inline uint64_t saturate(tc_real real, unsigned width, bool is_signed, bool to_nearest,
                                bool *fits)
{
    const uint64_t highest = UINT64_MAX >> (64 - width + is_signed);
    const uint64_t limit = !real.is_negative ? highest : is_signed ? highest + 1 : 0;
    uint64_t magnitude = 0;
    *fits = real.kind == TC_REAL_FINITE && tc_real_count_units(real, 0, to_nearest, &magnitude) &&
            magnitude <= limit;
    if (!*fits)
        magnitude = real.kind <= TC_REAL_INFINITE ? limit : 0;
    return real.is_negative ? -magnitude : magnitude;
}

/* The hardware converts to 32 bits, and has one result for every failure. Only half and float to a
 * byte are clamped first. */
static inline uint64_t floating_to_integer(tc_real real, tc_conversion how, tc_fp_mode mode,
                                           uint32_t *flags)
{
    const bool is_clamped = tc_type_size(how.to) == 1 && how.from != TC_QUARTER;
    const bool is_signed = tc_types[how.to].type_class == TC_SIGNED;
    const unsigned width = is_clamped ? 8 : tc_type_size(how.to) == 8 ? 64 : 32;
    bool fits;
    const uint64_t bits =
        saturate(real, width, is_signed, tc_convert_goes_via_half(how, mode), &fits);
    if (fits || (is_clamped && real.kind <= TC_REAL_INFINITE))
        return bits;
    *flags |= TC_FP_INVALID;
    if (width != 32 || mode.is_of_release_1_1)
        return bits;
    return is_signed ? UINT32_C(0x80000000) : 0;
}

uint64_t tc_convert_bits(uint64_t bits, tc_conversion how, tc_fp_mode mode, uint32_t *flags)
{
    const tc_type from = how.from, to = how.to;
    tc_real real = read_operand(from, how.from_metadata, bits, mode, flags);
    if (tc_convert_goes_via_half(how, mode)) {
        const uint64_t half = write_floating(real, TC_HALF, 0, mode.nanoo, flags);
        real = read_operand(TC_HALF, 0, half, mode, flags);
    }

    if (to == TC_BOOL) {
        /* It is a comparison with zero, and those signal on any NaN. */
        *flags |= real.kind > TC_REAL_INFINITE ? TC_FP_INVALID : 0U;
        return real.kind != TC_REAL_FINITE || real.significand != 0;
    }
    if (tc_types[to].type_class == TC_FLOATING)
        return write_floating(real, to, how.to_metadata, mode.nanoo, flags);
    if (tc_types[from].type_class == TC_FLOATING)
        bits = floating_to_integer(real, how, mode, flags);
    else
        bits = real.is_negative ? -real.significand : real.significand;
    return bits & UINT64_MAX >> (64 - 8 * tc_type_size(to));
}

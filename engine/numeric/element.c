/* Classifies, orders, converts and describes single elements of any type. */
#include "engine/numeric/element.h"

#include "engine/numeric/real.h"
#include "engine/numeric/widest.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_floating(tc_type type)
{
    return tc_types[type].type_class == TC_FLOATING;
}

static uint64_t top_bit(tc_type type)
{
    return UINT64_C(1) << (8 * tc_type_size(type) - 1);
}

static uint64_t all_bits(tc_type type)
{
    return 2 * top_bit(type) - 1;
}

bool tc_element_is_nan(tc_type type, uint64_t bits)
{
    return is_floating(type) && tc_real_decode(tc_format_of(type, 0), bits).kind > TC_REAL_INFINITE;
}

uint64_t tc_element_nan(tc_type type)
{
    return tc_format_of(type, 0).nan;
}

TC_WIDEST_VECTORS
void tc_elements_unify_nans(tc_type type, void *array, size_t n_elems)
{
    uint8_t *const bytes = array;
    if (type == TC_HALF) {
        for (size_t i = 0; i < n_elems; i++) {
            uint16_t bits;
            memcpy(&bits, bytes + sizeof bits * i, sizeof bits);
            bits = (bits & 0x7fff) > 0x7c00 ? TC_HALF_NAN : bits;
            memcpy(bytes + sizeof bits * i, &bits, sizeof bits);
        }
    } else if (type == TC_FLOAT) {
        for (size_t i = 0; i < n_elems; i++) {
            int32_t bits;
            memcpy(&bits, bytes + sizeof bits * i, sizeof bits);
            bits = (bits & INT32_MAX) > 0x7f800000 ? TC_FLOAT_NAN : bits;
            memcpy(bytes + sizeof bits * i, &bits, sizeof bits);
        }
    }
}

static tc_real exact_value(tc_type type, uint8_t metadata, uint64_t bits)
{
    return is_floating(type) ? tc_real_decode(tc_format_of(type, metadata), bits)
                             : tc_real_from_integer(type, bits);
}

double tc_element_to_double(tc_type type, uint8_t metadata, uint64_t bits)
{
    const tc_real real = exact_value(type, metadata, bits);
    if (real.kind > TC_REAL_INFINITE)
        return NAN;
    const uint64_t code = real.kind == TC_REAL_INFINITE
                              ? TC_DOUBLE_FORMAT.largest_code + 1
                              : tc_real_nearest_code(real, TC_DOUBLE_FORMAT);
    return tc_f64_value(tc_format_pack(TC_DOUBLE_FORMAT, real.is_negative, code));
}

static bool floating_from_real(tc_format format, tc_real real, uint64_t *bits)
{
    if (real.kind > TC_REAL_INFINITE) {
        *bits = format.nan;
        return true;
    }
    const bool is_infinite = real.kind == TC_REAL_INFINITE;
    const uint64_t code =
        is_infinite ? format.largest_code + 1 : tc_real_nearest_code(real, format);
    if (is_infinite ? !format.is_ieee : code > format.largest_code)
        return false;
    *bits = tc_format_pack(format, real.is_negative, code);
    return true;
}

bool tc_element_from_double(tc_type type, uint8_t metadata, double value, uint64_t *bits)
{
    const tc_real real = tc_real_from_double(value);
    if (is_floating(type))
        return floating_from_real(tc_format_of(type, metadata), real, bits);

    const uint64_t limit = real.is_negative ? tc_element_lowest(type) : tc_element_highest(type);
    uint64_t magnitude;
    if (real.kind != TC_REAL_FINITE || !tc_real_count_units(real, 0, false, &magnitude) ||
        magnitude > limit || (double)magnitude != fabs(value))
        return false;
    *bits = (real.is_negative ? -magnitude : magnitude) & all_bits(type);
    return true;
}

uint64_t tc_element_extend(tc_type type, uint64_t bits)
{
    const unsigned spare_bits = 64 - 8 * tc_type_size(type);
    bits <<= spare_bits;
    return tc_types[type].type_class == TC_SIGNED ? (uint64_t)((int64_t)bits >> spare_bits)
                                                  : bits >> spare_bits;
}

uint64_t tc_element_lowest(tc_type type)
{
    if (is_floating(type))
        return top_bit(type) | tc_element_highest(type);
    return tc_types[type].type_class == TC_SIGNED ? top_bit(type) : 0;
}

uint64_t tc_element_highest(tc_type type)
{
    switch (tc_types[type].type_class) {
    case TC_BOOLEAN:
        return 1;
    case TC_SIGNED:
        return top_bit(type) - 1;
    case TC_UNSIGNED:
        return all_bits(type);
    default:
        return tc_format_of(type, 0).largest_code;
    }
}

uint64_t tc_element_rank(tc_type type, uint64_t bits)
{
    const uint64_t sign = top_bit(type);
    if (is_floating(type))
        return bits & sign ? sign - (bits ^ sign) : sign + bits;
    return bits ^ tc_element_lowest(type);
}

uint64_t tc_element_at_rank(tc_type type, uint64_t rank)
{
    const uint64_t sign = top_bit(type);
    if (is_floating(type))
        return rank < sign ? sign | (sign - rank) : rank - sign;
    return rank ^ tc_element_lowest(type);
}

uint64_t tc_element_distance(tc_type type, uint64_t a, uint64_t b)
{
    const bool a_is_nan = tc_element_is_nan(type, a), b_is_nan = tc_element_is_nan(type, b);
    if (a_is_nan || b_is_nan)
        return a_is_nan && b_is_nan ? 0 : UINT64_MAX;
    const uint64_t rank_a = tc_element_rank(type, a), rank_b = tc_element_rank(type, b);
    return TC_MAX(rank_a, rank_b) - TC_MIN(rank_a, rank_b);
}

tc_element_text tc_element_value(tc_type type, uint8_t metadata, uint64_t bits)
{
    tc_element_text out;
    if (!is_floating(type)) {
        const tc_real real = tc_real_from_integer(type == TC_BOOL ? TC_UCHAR : type, bits);
        snprintf(out.text, sizeof out.text, "%s%" PRIu64, real.is_negative ? "-" : "",
                 real.significand);
        return out;
    }
    const double value = tc_element_to_double(type, metadata, bits);
    if (!isfinite(value) || (fabs(value) < 1e15 && value == (double)(int64_t)value)) {
        snprintf(out.text, sizeof out.text, "%.0f", value);
        return out;
    }
    for (int digits = 1; digits <= 9; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if (strtof(out.text, NULL) == (float)value)
            break;
    }
    return out;
}

tc_element_text tc_element_describe(tc_type type, uint8_t metadata, uint64_t bits)
{
    tc_element_text out = tc_element_value(type, metadata, bits);
    const size_t length = strlen(out.text);
    snprintf(out.text + length, sizeof out.text - length, " (0x%0*" PRIx64 ")",
             2 * (int)tc_type_size(type), bits);
    return out;
}

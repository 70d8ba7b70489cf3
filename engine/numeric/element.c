/* Classifies, orders, converts and describes single elements of any type. */
#include "engine/numeric/element.h"

#include "engine/numeric/real.h"
#include "engine/numeric/widest.h"
#include "engine/support/digits.h"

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

/* For a constant type of 32 bits at most, so that the loop is vectorised. An integer type need only
 * have the right size. */
__attribute__((always_inline)) static inline tc_element_differences
compare_as(tc_type type, uint32_t lowest, const void *a, const void *b, size_t n_elems,
           bool by_bits)
{
    const bool is_real = type == TC_FLOAT || type == TC_HALF || type == TC_QUARTER;
    const tc_format format = tc_format_of(type, 0);
    const uint32_t sign = (uint32_t)format.sign_bit, infinity = (uint32_t)format.largest_code + 1;
    uint32_t count = 0, most = 0, has_lone_nan = 0;
    for (size_t i = 0; i < n_elems; i++) {
        const uint32_t x = (uint32_t)tc_element_get(type, a, i),
                       y = (uint32_t)tc_element_get(type, b, i);
        const uint32_t x_is_nan = is_real && (format.is_ieee ? (x & ~sign) > infinity : x == sign);
        const uint32_t y_is_nan = is_real && (format.is_ieee ? (y & ~sign) > infinity : y == sign);
        const uint32_t p = !is_real ? x ^ lowest : x & sign ? 2 * sign - x : sign + x;
        const uint32_t q = !is_real ? y ^ lowest : y & sign ? 2 * sign - y : sign + y;
        const uint32_t distance = x_is_nan ? 0 : TC_MAX(p, q) - TC_MIN(p, q);
        count += (x != y) & (by_bits | !(x_is_nan & y_is_nan));
        most = TC_MAX(most, distance);
        has_lone_nan |= x_is_nan ^ y_is_nan;
    }
    return (tc_element_differences){count, has_lone_nan ? UINT64_MAX : most};
}

TC_WIDEST_VECTORS
tc_element_differences tc_elements_compare(tc_type type, const void *a, const void *b,
                                           size_t n_elems, bool by_bits)
{
    const uint64_t lowest = tc_element_lowest(type);
    const uint32_t size = tc_type_size(type);
    if (is_floating(type))
        return size == 4   ? compare_as(TC_FLOAT, 0, a, b, n_elems, by_bits)
               : size == 2 ? compare_as(TC_HALF, 0, a, b, n_elems, by_bits)
                           : compare_as(TC_QUARTER, 0, a, b, n_elems, by_bits);
    if (size < 8)
        return size == 4   ? compare_as(TC_UINT, (uint32_t)lowest, a, b, n_elems, true)
               : size == 2 ? compare_as(TC_USHORT, (uint32_t)lowest, a, b, n_elems, true)
                           : compare_as(TC_UCHAR, (uint32_t)lowest, a, b, n_elems, true);
    tc_element_differences found = {0};
    for (size_t i = 0; i < n_elems; i++) {
        const uint64_t x = tc_element_get(TC_ULONGLONG, a, i) ^ lowest,
                       y = tc_element_get(TC_ULONGLONG, b, i) ^ lowest;
        found.count += x != y;
        found.max_distance = TC_MAX(found.max_distance, TC_MAX(x, y) - TC_MIN(x, y));
    }
    return found;
}

static tc_element_text spell_whole(bool is_negative, uint64_t magnitude)
{
    tc_element_text out = {"-"};
    *tc_digits_put(out.text + is_negative, magnitude) = '\0';
    return out;
}

/* Fewer significant digits than this are too far from the value to read back as it. */
static int count_needed_digits(double magnitude)
{
    enum { MOST = 9 };
    const double too_far =
        magnitude * 0x1p-23; /* at least a float's step, unless it is subnormal */
    double unit = pow(10, floor(log10(magnitude)));
    int digits = 1;
    for (; digits < MOST && magnitude >= 0x1p-126 &&
           fabs(magnitude - unit * rint(magnitude / unit)) > too_far;
         digits++)
        unit /= 10;
    return digits;
}

tc_element_text tc_element_value(tc_type type, uint8_t metadata, uint64_t bits)
{
    if (!is_floating(type)) {
        const tc_real real = tc_real_from_integer(type == TC_BOOL ? TC_UCHAR : type, bits);
        return spell_whole(real.is_negative, real.significand);
    }
    const double value = tc_element_to_double(type, metadata, bits);
    if (!isfinite(value))
        return isnan(value) ? (tc_element_text){"nan"}
               : value < 0  ? (tc_element_text){"-inf"}
                            : (tc_element_text){"inf"};
    if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        return spell_whole(signbit(value), (uint64_t)fabs(value));
    tc_element_text out;
    for (int digits = count_needed_digits(fabs(value)); digits <= 9; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if (digits == 9 || strtof(out.text, NULL) == (float)value)
            break;
    }
    return out;
}

tc_element_text tc_element_describe(tc_type type, uint8_t metadata, uint64_t bits)
{
    tc_element_text out = tc_element_value(type, metadata, bits);
    const size_t width = 2 * (size_t)tc_type_size(type);
    char *end = mempcpy(out.text + strlen(out.text), " (0x", strlen(" (0x"));
    end = mempcpy(end, tc_hexadecimal(bits, width).text, width);
    memcpy(end, ")", sizeof ")");
    return out;
}

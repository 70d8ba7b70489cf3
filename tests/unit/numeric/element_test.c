#include "engine/numeric/element.h"

#include "engine/numeric/fill.h"
#include "tests/unit/test.h"

#include <math.h>
#include <stdlib.h>

TEST(every_half_and_quarter_survives_a_double)
{
    unsigned n_wrong = 0;
    for (uint64_t bits = 0; bits < 0x10000; bits++) {
        const tc_type types[] = {TC_HALF, TC_QUARTER};
        for (size_t i = 0; i < TC_COUNT(types); i++) {
            const uint8_t metadata = (uint8_t)(bits >> 8);
            const uint64_t element = tc_element_get(types[i], &bits, 0);
            uint64_t back = 0;
            tc_element_from_double(types[i], metadata,
                                   tc_element_to_double(types[i], metadata, element), &back);
            n_wrong +=
                back != (tc_element_is_nan(types[i], element) ? tc_element_nan(types[i]) : element);
        }
    }
    CHECK_EQUAL(n_wrong, 0);
}

TEST(a_value_that_the_type_cannot_hold_is_refused)
{
    uint64_t bits;
    CHECK(tc_element_from_double(TC_HALF, 0, 65519.9, &bits) && bits == 0x7bff);
    CHECK(!tc_element_from_double(TC_HALF, 0, 65520, &bits));
    CHECK(tc_element_from_double(TC_FLOAT, 0, 1e-45, &bits) && bits == 1);
    CHECK(!tc_element_from_double(TC_QUARTER, TC_F143, INFINITY, &bits));
    CHECK(tc_element_from_double(TC_CHAR, 0, -128, &bits) && bits == 0x80);
    CHECK(!tc_element_from_double(TC_CHAR, 0, 128, &bits));
    CHECK(!tc_element_from_double(TC_UINT, 0, -1, &bits));
    CHECK(!tc_element_from_double(TC_INT, 0, 0.5, &bits));
    CHECK(!tc_element_from_double(TC_BOOL, 0, 2, &bits));
    CHECK(!tc_element_from_double(TC_ULONGLONG, 0, 0x1p64, &bits));
}

TEST(distance_counts_steps_across_zero)
{
    CHECK_EQUAL(tc_element_distance(TC_HALF, 0x8001, 0x0001), 2);
    CHECK_EQUAL(tc_element_distance(TC_FLOAT, 0x80000000, 0), 0);
    CHECK_EQUAL(tc_element_distance(TC_CHAR, 0x80, 0x7f), 255);
    CHECK_EQUAL(tc_element_distance(TC_HALF, 0x7e00, 0xfc01), 0);
    CHECK_EQUAL(tc_element_distance(TC_QUARTER, 0x80, 0), UINT64_MAX);
}

TEST(nans_are_unified_and_infinities_kept)
{
    uint16_t halves[] = {0xfc01, 0x7c00};
    uint32_t floats[] = {0x7f800001, 0xff800000};
    tc_elements_unify_nans(TC_HALF, halves, 2);
    tc_elements_unify_nans(TC_FLOAT, floats, 2);
    CHECK(halves[0] == 0x7ece && halves[1] == 0x7c00);
    CHECK(floats[0] == 0x7fd9c07e && floats[1] == 0xff800000);
}

TEST(elements_print_as_people_write_them)
{
    CHECK_TEXT(tc_element_describe(TC_HALF, 0, 0x3e00).text, "1.5 (0x3e00)");
    CHECK_TEXT(tc_element_value(TC_HALF, 0, 0x7bff).text, "65504");
    CHECK_TEXT(tc_element_value(TC_HALF, 0, 0x8000).text, "-0");
    CHECK_TEXT(tc_element_value(TC_HALF, 0, 0xfe00).text, "nan");
    CHECK_TEXT(tc_element_value(TC_FLOAT, 0, 0x3dcccccd).text, "0.1");
    CHECK_TEXT(tc_element_value(TC_QUARTER, TC_F143, 0x46).text, "1.75");
    CHECK_TEXT(tc_element_value(TC_LONGLONG, 0, UINT64_C(1) << 63).text, "-9223372036854775808");
}

TEST(comparing_arrays_agrees_with_comparing_their_elements)
{
    enum { N_ELEMS = 70 };
    tc_random random = {3};
    for (unsigned turn = 0; turn < 200 * TC_TYPE_COUNT; turn++) {
        const tc_type type = (tc_type)(turn % TC_TYPE_COUNT);
        const bool by_bits = tc_random_below(&random, 2);
        uint64_t a[N_ELEMS], b[N_ELEMS], edges[TC_FILL_EDGES_MAX];
        const uint32_t n_edges = (uint32_t)tc_fill_edges(type, 0, edges);
        const size_t n_elems = tc_random_below(&random, turn % 2 ? N_ELEMS : 3);
        tc_element_differences wanted = {0};
        for (size_t i = 0; i < n_elems; i++) {
            const uint64_t x = edges[tc_random_below(&random, n_edges)],
                           y = edges[tc_random_below(&random, n_edges)];
            tc_element_set(type, a, i, x);
            tc_element_set(type, b, i, y);
            wanted.count +=
                x != y && (by_bits || !tc_element_is_nan(type, x) || !tc_element_is_nan(type, y));
            wanted.max_distance = TC_MAX(wanted.max_distance, tc_element_distance(type, x, y));
        }
        const tc_element_differences found = tc_elements_compare(type, a, b, n_elems, by_bits);
        CHECK_EQUAL(found.count, wanted.count);
        CHECK_EQUAL(found.max_distance, wanted.max_distance);
    }
}

TEST(a_fraction_gets_the_fewest_digits_that_read_back)
{
    tc_random random = {4};
    for (uint32_t i = 0; i < 30000; i++) {
        /* Random bits, and the neighbours of short decimals. */
        const float decimal = (float)(1 + tc_random_below(&random, i % 2 ? 9 : 999)) *
                              powf(10, (float)tc_random_below(&random, 70) - 38);
        uint32_t bits;
        memcpy(&bits, &decimal, sizeof bits);
        bits = i % 3 ? bits + tc_random_below(&random, 3) - 1 : (uint32_t)tc_random_next(&random);
        const double value = tc_element_to_double(TC_FLOAT, 0, bits);
        if (!isfinite(value) || (fabs(value) < 1e15 && value == floor(value)))
            continue;
        char wanted[320];
        int digits = 1;
        do
            snprintf(wanted, sizeof wanted, "%.*g", digits++, value);
        while (strtof(wanted, NULL) != (float)value);
        CHECK_TEXT(tc_element_value(TC_FLOAT, 0, bits).text, wanted);
    }
}

#include "engine/numeric/element.h"

#include "tests/unit/test.h"

#include <math.h>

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

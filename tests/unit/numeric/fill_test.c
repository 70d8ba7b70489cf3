#include "engine/numeric/fill.h"

#include "engine/numeric/element.h"
#include "tests/unit/test.h"

enum { N_ELEMS = 300 };

static const double *filled(tc_type type, tc_fill fill)
{
    static double values[N_ELEMS];
    uint64_t array[N_ELEMS];
    tc_random random = {1};
    tc_fill_array(array, N_ELEMS, type, TC_F143, &fill, &random);
    for (size_t i = 0; i < N_ELEMS; i++)
        values[i] = tc_element_to_double(type, TC_F143, tc_element_get(type, array, i));
    return values;
}

TEST(every_fill_keeps_to_its_range_and_order)
{
    for (tc_type type = 0; type < TC_TYPE_COUNT; type++)
        for (tc_fill_kind kind = 0; kind < TC_FILL_EXHAUSTIVE; kind++) {
            const double *values = filled(type, (tc_fill){kind, .has_range = true, .low = -2.7,
                                                          .high = 9.9, .is_sorted = true});
            bool is_sorted = true;
            for (size_t i = 1; i < N_ELEMS; i++)
                is_sorted &= values[i - 1] <= values[i];
            CHECK_THAT(is_sorted && values[0] >= -2.7 && values[N_ELEMS - 1] <= 9.9 &&
                           values[0] < values[N_ELEMS - 1],
                       "%s %s", tc_fill_names[kind], tc_types[type].name);
        }
}

TEST(random_floats_are_ordinary_and_have_fractions)
{
    const double *values = filled(TC_FLOAT, (tc_fill){.is_sorted = true});
    CHECK(values[0] >= -128 && values[0] < -100);
    CHECK(values[N_ELEMS - 1] <= 127 && values[N_ELEMS - 1] > 100);
    CHECK(values[7] != (int)values[7]);
}

TEST(iota_wraps_where_whole_numbers_end)
{
    const tc_fill iota = {.kind = TC_FILL_IOTA, .first = 1};
    CHECK(filled(TC_FLOAT, iota)[299] == 300);
    CHECK(filled(TC_CHAR, iota)[127] == -128);
    CHECK(filled(TC_BOOL, iota)[1] == 0);
    CHECK(filled(TC_QUARTER, iota)[17] == 1);
}

TEST(edges_start_at_the_limits_and_end_negative)
{
    const double *values = filled(TC_HALF, (tc_fill){.kind = TC_FILL_EDGES});
    CHECK(values[0] == -65504 && values[1] == 65504 && values[N_ELEMS - 1] == -1);
}

TEST(exhaustive_counts_bit_patterns)
{
    CHECK(filled(TC_FLOAT, (tc_fill){.kind = TC_FILL_EXHAUSTIVE, .first = 0x3f7fffff})[1] == 1);
}

TEST(a_range_may_hold_no_value)
{
    const tc_fill between = {.has_range = true, .low = 0.25, .high = 0.75};
    const tc_fill beyond = {.has_range = true, .low = 300, .high = 400};
    CHECK(tc_fill_has_values(TC_HALF, 0, &between) && !tc_fill_has_values(TC_INT, 0, &between));
    CHECK(tc_fill_has_values(TC_INT, 0, &beyond) && !tc_fill_has_values(TC_UCHAR, 0, &beyond));
}

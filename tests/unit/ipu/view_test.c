#include "engine/ipu/view.h"

#include "tests/unit/test.h"

static const uint64_t shape[] = {2, 3, 4};

static void check_elements(tc_view view, const uint64_t *expected, size_t n_elems)
{
    const tc_view flat = tc_view_flatten(view);
    REQUIRE(tc_view_count(&view) == n_elems && tc_view_count(&flat) == n_elems);
    for (size_t i = 0; i < n_elems; i++) {
        uint64_t run;
        CHECK_EQUAL(tc_view_locate(&view, i, &run), expected[i]);
        CHECK_EQUAL(tc_view_locate(&flat, i, &run), expected[i]);
        REQUIRE(run >= 1 && i + run <= n_elems);
        CHECK_EQUAL(expected[i + run - 1], expected[i] + run - 1);
    }
}

TEST(a_slice_keeps_row_major_order)
{
    const uint64_t expected[] = {5, 6, 9, 10, 17, 18, 21, 22};
    const tc_view rows = tc_view_slice(tc_view_whole(3, shape), 1, 1, 3);
    check_elements(tc_view_slice(rows, 2, 1, 3), expected, TC_COUNT(expected));
}

TEST(a_permutation_reorders_elements)
{
    const uint32_t order[] = {2, 0, 1};
    const uint64_t expected[] = {2, 6, 10, 14, 18, 22, 3, 7, 11, 15, 19, 23};
    const tc_view permuted = tc_view_permute(tc_view_whole(3, shape), order);
    check_elements(tc_view_slice(permuted, 0, 2, 4), expected, TC_COUNT(expected));
}

TEST(flattening_joins_contiguous_dimensions)
{
    const tc_view flat = tc_view_flatten(tc_view_slice(tc_view_whole(3, shape), 1, 1, 3));
    uint64_t run;
    CHECK_EQUAL(flat.rank, 2);
    CHECK_EQUAL(tc_view_locate(&flat, 1, &run), 5);
    CHECK_EQUAL(run, 7);
}

TEST(a_scalar_has_one_element_and_an_empty_slice_none)
{
    const uint64_t origin = 0;
    check_elements(tc_view_whole(0, shape), &origin, 1);
    check_elements(tc_view_slice(tc_view_whole(3, shape), 1, 2, 2), &origin, 0);
}

#include "engine/ipu/strided.h"

#include "tests/unit/test.h"

static const uint64_t shape[] = {2, 3, 4};

static void check_elements(tc_strided view, const uint64_t *expected, size_t n_elems)
{
    const tc_strided flat = tc_strided_flatten(view);
    REQUIRE(tc_strided_count(&view) == n_elems && tc_strided_count(&flat) == n_elems);
    for (size_t i = 0; i < n_elems; i++) {
        uint64_t run;
        CHECK_EQUAL(tc_strided_locate(&view, i, &run), expected[i]);
        CHECK_EQUAL(tc_strided_locate(&flat, i, &run), expected[i]);
        REQUIRE(run >= 1 && i + run <= n_elems);
        CHECK_EQUAL(expected[i + run - 1], expected[i] + run - 1);
    }
}

TEST(a_slice_keeps_row_major_order)
{
    const uint64_t expected[] = {5, 6, 9, 10, 17, 18, 21, 22};
    const tc_strided rows = tc_strided_slice(tc_strided_whole(3, shape), 1, 1, 3);
    check_elements(tc_strided_slice(rows, 2, 1, 3), expected, TC_COUNT(expected));
}

TEST(a_permutation_reorders_elements)
{
    const uint32_t order[] = {2, 0, 1};
    const uint64_t expected[] = {2, 6, 10, 14, 18, 22, 3, 7, 11, 15, 19, 23};
    const tc_strided permuted = tc_strided_permute(tc_strided_whole(3, shape), order);
    check_elements(tc_strided_slice(permuted, 0, 2, 4), expected, TC_COUNT(expected));
}

TEST(flattening_joins_contiguous_dimensions)
{
    const tc_strided flat =
        tc_strided_flatten(tc_strided_slice(tc_strided_whole(3, shape), 1, 1, 3));
    uint64_t run;
    CHECK_EQUAL(flat.rank, 2);
    CHECK_EQUAL(tc_strided_locate(&flat, 1, &run), 5);
    CHECK_EQUAL(run, 7);
}

TEST(a_scalar_has_one_element_and_an_empty_slice_none)
{
    const uint64_t origin = 0;
    check_elements(tc_strided_whole(0, shape), &origin, 1);
    check_elements(tc_strided_slice(tc_strided_whole(3, shape), 1, 2, 2), &origin, 0);
}

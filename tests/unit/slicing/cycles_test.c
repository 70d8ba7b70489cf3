#include "codelets/slicing/cycles.h"

#include "tests/unit/test.h"

/* The figures were worked out from poplibs' formulas apart from this code. */
TEST(a_slice_of_upstreams_tensor)
{
    static const struct {
        tc_type type;
        uint32_t width, cycles;
    } rows[] = {{TC_HALF, 283, 547}, {TC_ULONGLONG, 283, 967}, {TC_QUARTER, 283, 1057},
                {TC_HALF, 9, 403},   {TC_ULONGLONG, 9, 415},   {TC_QUARTER, 6, 913}};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_EQUAL(tc_dynamic_1d_cycles((tc_slice_work){rows[i].type, rows[i].width, 1, false, 6}),
                    rows[i].cycles);
}

TEST(lists_of_regions)
{
    CHECK_EQUAL(tc_dynamic_2d_cycles((tc_slice_work){TC_HALF, 5, 2, false, 6}, 3), 276);
    CHECK_EQUAL(tc_dynamic_2d_cycles((tc_slice_work){TC_CHAR, 5, 2, true, 6}, 3), 642);
    CHECK_EQUAL(tc_dynamic_2d_cycles((tc_slice_work){TC_LONGLONG, 5, 2, true, 6}, 3), 276);
    CHECK_EQUAL(tc_dynamic_2d_cycles((tc_slice_work){TC_FLOAT, 5, 2, true, 6}, 3), 258);
}

TEST(multi_slice_and_update)
{
    CHECK_EQUAL(tc_multi_copy_cycles((tc_slice_work){TC_FLOAT, 5, 10, false, 6}), 1680);
    CHECK_EQUAL(tc_multi_copy_cycles((tc_slice_work){TC_CHAR, 9, 10, true, 6}), 1854);
}

TEST(multi_update_add_has_special_sizes)
{
    static const struct {
        tc_type type, scale_type;
        uint32_t width, cycles;
    } rows[] = {{TC_FLOAT, TC_FLOAT, 2, 702},  {TC_INT, TC_INT, 4, 1182},
                {TC_FLOAT, TC_FLOAT, 3, 1248}, {TC_HALF, TC_HALF, 4, 756},
                {TC_HALF, TC_FLOAT, 4, 936},   {TC_HALF, TC_FLOAT, 6, 1482},
                {TC_HALF, TC_HALF, 2, 1002},   {TC_HALF, TC_HALF, 3, 4602}};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_EQUAL(tc_multi_add_cycles((tc_slice_work){rows[i].type, rows[i].width, 10, true, 6},
                                        rows[i].scale_type),
                    rows[i].cycles);
}

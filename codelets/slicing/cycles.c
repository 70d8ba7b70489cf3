/* Holds one cycle formula for each slicing vertex. */
#include "codelets/slicing/cycles.h"

/* An 8-byte element moves as two words. */
static uint64_t moved_width(tc_slice_work work)
{
    return tc_type_size(work.type) == 8 ? 2 * work.width : work.width;
}

uint64_t tc_dynamic_1d_cycles(tc_slice_work work)
{
    const bool is_bytes = tc_type_size(work.type) == 1;
    const uint64_t vectors =
        tc_ceil_div(moved_width(work), work.n_workers) / (is_bytes || work.type == TC_HALF ? 4 : 2);
    const uint64_t per_row = (is_bytes ? 72 : 24) + 2 * vectors;
    return 25 + work.n_workers * ((is_bytes ? 76 : 39) + work.n_rows * per_row);
}

uint64_t tc_dynamic_2d_cycles(tc_slice_work work, uint64_t n_regions)
{
    const uint32_t size = tc_type_size(work.type);
    uint64_t per_row = 29 + tc_ceil_div(work.width, 2);
    if (work.type == TC_HALF)
        per_row = 31 + 2 * tc_ceil_div(work.width, 4);
    else if (size == 1)
        per_row = 50 + (work.is_update ? 23 : 2) * tc_ceil_div(work.width, 4);
    else if (size == 8 && work.is_update)
        per_row = 30 + work.width;
    return 27 + n_regions * (13 + work.n_rows * per_row);
}

uint64_t tc_multi_copy_cycles(tc_slice_work work)
{
    const uint64_t copy = tc_type_size(work.type) == 1 ? 3 * tc_ceil_div(work.width, 4)
                                                       : 2 * tc_ceil_div(moved_width(work), 2);
    return work.n_workers * ((work.is_update ? 29 : 30) + work.n_rows * (19 + copy));
}

uint64_t tc_multi_add_cycles(tc_slice_work work, tc_type scale_type)
{
    const uint64_t width = work.width;
    const bool is_half = work.type == TC_HALF, has_float_scale = scale_type == TC_FLOAT;
    const bool is_special_size = width == 4 || (width == 2 && !is_half);
    uint64_t per_row;
    if (!is_half)
        per_row = is_special_size ? 4 * width : 8 + 3 * width;
    else if (is_special_size)
        per_row = has_float_scale ? 12 : 9;
    else if (width % 2 == 0)
        per_row = 13 + (width / 2 - 1) * (has_float_scale ? 4 : 3);
    else
        per_row = 13 + 20 * width;
    return work.n_workers * ((is_half ? 37U : 38U) - is_special_size + work.n_rows * per_row);
}

uint64_t tc_screen_cycles(uint64_t n_offsets)
{
    return 10 + 8 * n_offsets;
}

uint64_t tc_zero_cycles(uint64_t size_bytes)
{
    return 10 + tc_ceil_div(size_bytes, 8);
}

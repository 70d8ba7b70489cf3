/* Estimates a cast's cycles as poplibs' PerformanceEstimation.cpp does. Neither is exact. */
#include "codelets/cast/cast.h"

/* A routine that converts whole grains and then a tail. */
typedef struct {
    unsigned base, grain, first_grain, later_grain, tail[8];
} grain_costs;

static const grain_costs *find_grain_costs(tc_type from, tc_type to)
{
    static const grain_costs uchar_to_half = {4, 4, 14, 9, {2, 12, 14, 22}};
    static const grain_costs half_to_byte = {8, 4, 19, 16, {2, 14, 21, 29}};
    static const grain_costs quarter_to_byte = {4, 8, 0, 28, {2, 5, 5, 5, 20, 25, 30, 35}};
    static const grain_costs byte_to_quarter = {4, 8, 0, 37, {2, 7, 7, 7, 28, 35, 42, 49}};
    static const grain_costs quarter_to_quarter = {4, 8, 0, 13, {2, 5, 5, 5, 20, 25, 30, 35}};
    if (from == TC_UCHAR && to == TC_HALF)
        return &uchar_to_half;
    if (tc_cast_is_char(to))
        return from == TC_HALF ? &half_to_byte : from == TC_QUARTER ? &quarter_to_byte : NULL;
    if (to != TC_QUARTER)
        return NULL;
    return from == TC_QUARTER      ? &quarter_to_quarter
           : tc_cast_is_char(from) ? &byte_to_quarter
                                   : NULL;
}

static uint64_t vector_cycles(uint64_t n_elems, unsigned log2_width, unsigned per_vector)
{
    const unsigned leftover = (unsigned)n_elems & ((1U << log2_width) - 1);
    return 19 + per_vector * (n_elems >> log2_width) + log2_width +
           2 * (uint64_t)__builtin_popcount(leftover);
}

static uint64_t worker_cycles(tc_type from, tc_type to, uint64_t n_elems)
{
    if (tc_type_size(to) == 8)
        return 3 + (from == TC_INT || from == TC_SHORT || from == TC_CHAR ? 5 : 4) * n_elems;

    const grain_costs *costs = find_grain_costs(from, to);
    if (costs) {
        const uint64_t n_grains = n_elems / costs->grain;
        return costs->base + costs->tail[n_elems % costs->grain] +
               (n_grains ? costs->first_grain + (n_grains - 1) * costs->later_grain : 0);
    }
    if (from == TC_FLOAT && to == TC_HALF)
        return vector_cycles(n_elems, 2, 2);
    if (from == TC_HALF && to == TC_FLOAT)
        return vector_cycles(n_elems, 1, 1);
    if (from == TC_HALF && to == TC_QUARTER)
        return vector_cycles(n_elems, 3, 2);
    if (from == TC_QUARTER && to == TC_HALF)
        return vector_cycles(n_elems, 2, 1);
    return vector_cycles(n_elems, 0, 2);
}

uint64_t tc_cast_cycles(tc_cast_vertex vertex, tc_conversion how, const uint64_t *row_lengths,
                        size_t n_rows, uint32_t n_workers)
{
    if (vertex == TC_CAST_1D)
        return 12 + n_workers * (18 + worker_cycles(how.from, how.to,
                                                    tc_ceil_div(row_lengths[0], n_workers)));
    uint64_t cycles = 5;
    for (size_t i = 0; i < n_rows; i++)
        cycles += (vertex == TC_CAST_2D ? 11 : 0) + worker_cycles(how.from, how.to, row_lengths[i]);
    return cycles;
}

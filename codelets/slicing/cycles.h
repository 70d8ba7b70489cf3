/* Estimates the slicing vertices' cycles, as poplibs' popopsCycleEstimators.cpp and
 * PerformanceEstimation.cpp do. A row has `width` elements. */
#ifndef TC_SLICING_CYCLES_H
#define TC_SLICING_CYCLES_H

#include "engine/numeric/type.h"

typedef struct {
    tc_type type;
    uint64_t width, n_rows; /* the rows moved: numSubElements, or one an offset */
    bool is_update;
    uint32_t n_workers;
} tc_slice_work;

/* Tile cycles. */
uint64_t tc_dynamic_1d_cycles(tc_slice_work work);
uint64_t tc_multi_copy_cycles(tc_slice_work work);
uint64_t tc_multi_add_cycles(tc_slice_work work, tc_type scale_type);

/* Worker cycles. The last two vertices are not upstream's, and count one cycle an instruction. */
uint64_t tc_dynamic_2d_cycles(tc_slice_work work, uint64_t n_regions);
uint64_t tc_screen_cycles(uint64_t n_offsets);
uint64_t tc_zero_cycles(uint64_t size_bytes);

#endif

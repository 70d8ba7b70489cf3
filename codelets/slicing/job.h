/* A job is a slicing case's parameters, once they have been read and checked. */
#ifndef TC_SLICING_JOB_H
#define TC_SLICING_JOB_H

#include "engine/codelet/codelet.h"
#include "engine/ipu/mapping.h"

/* What a codelet does. */
enum { TC_SLICES = 1, TC_UPDATES = 2, TC_ADDS = 4, TC_MULTI = 8 };

/* Rows of the parameter tables. All begin alike; multi-update-add, which has no quarter, has its
 * scale where the others have quarter's metadata. */
enum {
    TC_SLICING_TYPE,
    TC_SLICING_SHAPE,
    TC_SLICING_OFFSETS,
    TC_SLICING_DIMS,
    TC_SLICING_SIZES,
    TC_SLICING_CONSTANT = TC_SLICING_SIZES,
    TC_SLICING_REMAP,
    TC_SLICING_PADDING,
    TC_SLICING_VALIDATE,
    TC_SLICING_MAPPING,
    TC_SLICING_GRAIN,
    TC_SLICING_FP8_FORMAT,
    TC_SLICING_FP8_SCALE,
    TC_SLICING_SCALE_TYPE = TC_SLICING_FP8_FORMAT,
    TC_SLICING_SCALE,
    TC_SLICING_N_OFFSETS,
};

typedef struct {
    uint32_t does;
    tc_type type;
    uint8_t metadata;
    uint32_t rank;
    uint64_t shape[TC_RANK_MAX];
    tc_slice_window window;
    const char *slice_name, *update_name; /* of the tensors read out and written in; or NULL */

    uint64_t n_positions;    /* slices: 1 but for the multi codelets */
    const uint32_t *offsets; /* [n_positions][window.n_dims]; see tc_slicing_read_offsets */
    bool has_constant_offsets;
    bool remaps, pads, validates; /* remapping turns the other two off */

    bool is_linear;
    uint64_t min_grain;
    tc_type scale_type;
    uint64_t scale_bits;
} tc_slicing_job;

tc_case_state tc_slicing_read_job(const tc_case *c, uint32_t does, tc_slicing_job *job,
                                  tc_error *err);
/* Takes them from the parameter or the input, or else draws them in range from the seed. */
bool tc_slicing_read_offsets(const tc_case *c, tc_slicing_job *job, tc_arena *arena, tc_error *err);

#endif

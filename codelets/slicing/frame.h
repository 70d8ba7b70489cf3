/* Builds what every slicing program has around its vertices: `base` on its tiles, and one exchange
 * that brings each of those tiles what it needs. The functions tolerate a failed arena. */
#ifndef TC_SLICING_FRAME_H
#define TC_SLICING_FRAME_H

#include "codelets/slicing/job.h"

typedef struct {
    const tc_case *c;
    const tc_slicing_job *job;
    tc_program *program;
    tc_mapping mapping; /* of `work`; part i's vertices run on its tile */
    tc_tensor *base;
    tc_tensor *work; /* `base`, or its sliceable copy if `base` is mapped linearly */
    tc_step *exchange;
    const tc_span *offsets; /* by part; NULL if there is no tensor of offsets */
    const tc_kernel *screen_kernel, *zero_kernel;
} tc_slicing_frame;

bool tc_slicing_open(const tc_case *c, const tc_slicing_job *job, tc_program *program,
                     tc_slicing_frame *frame, tc_error *err);
/* After the last vertex: returns an updated copy to a linear `base`. */
void tc_slicing_close(const tc_slicing_frame *frame);

/* In these, `mapping` has the frame's columns and tiles. `shape` is NULL for the mapping's own. */
tc_tensor *tc_slicing_add_scratch(const tc_slicing_frame *frame, const char *name,
                                  const tc_mapping *mapping);
/* The output. With a padding index it is zeroed by a compute set of its own. */
tc_tensor *tc_slicing_add_slice(const tc_slicing_frame *frame, const tc_mapping *mapping,
                                const tc_strided *shape);
/* The update: a sliceable tensor that starts on a tile of its own. Returns its copy beside `work`.
 */
tc_tensor *tc_slicing_add_update(const tc_slicing_frame *frame, const tc_mapping *mapping,
                                 const tc_strided *shape);

/* Gives a note if the user's kernel, which replaces `function`, is named as another of the family.
 */
void tc_slicing_note_other_name(const tc_slicing_frame *frame, const char *function);

/* A field of constants in the vertex's state. */
tc_field tc_slicing_constants(const char *name, const uint32_t *values, size_t n_values);

bool tc_slicing_build_dynamic(const tc_slicing_frame *frame, tc_error *err);
bool tc_slicing_build_multi(const tc_slicing_frame *frame, tc_error *err);

#endif

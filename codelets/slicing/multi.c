/* Builds the programs of multiSlice, multiUpdate and multiUpdateAdd. Each has one vertex on every
 * tile that holds columns. */
#include "codelets/slicing/cycles.h"
#include "codelets/slicing/frame.h"
#include "engine/codelet/case.h"
#include "engine/host/kernel.h"
#include "engine/ipu/spread.h"

#include <stdlib.h>

TC_BUILT_IN_KERNEL(slice_kernel, tc_multi_slice, "MultiSlice");
TC_BUILT_IN_KERNEL(update_kernel, tc_multi_update, "MultiUpdate");
TC_BUILT_IN_KERNEL(add_kernel, tc_multi_update_add, "ScaledMultiUpdateOp");
TC_BUILT_IN_KERNEL(constant_add_kernel, tc_multi_update_add_constant, "ConstantMultiUpdateAdd");

enum { WORD_BYTES = 4, ADD_FIELDS = 3 };

/* What the vertices are connected to, besides the frame. */
typedef struct {
    const tc_kernel *kernel;
    tc_tensor *slices;
    const tc_span *scales;           /* by part */
    uint32_t *offsets, *slice_order; /* with constant offsets */
} wiring;

typedef struct {
    const tc_kernel *kernel;
    const char *function;
} built_in;

static built_in choose_built_in(const tc_slicing_job *job)
{
    if (job->does & TC_ADDS)
        return job->has_constant_offsets
                   ? (built_in){&constant_add_kernel, "tc_multi_update_add_constant"}
                   : (built_in){&add_kernel, "tc_multi_update_add"};
    return job->does & TC_UPDATES ? (built_in){&update_kernel, "tc_multi_update"}
                                  : (built_in){&slice_kernel, "tc_multi_slice"};
}

static tc_tensor *add_slices(const tc_slicing_frame *frame)
{
    const tc_slicing_job *job = frame->job;
    const uint64_t one_row[] = {1, frame->mapping.n_columns};
    const tc_slice_window rows = {.n_dims = 1, .sizes = {1}};
    tc_mapping mapping =
        tc_mapping_sliceable(2, one_row, job->type, &rows, job->min_grain, frame->mapping.n_tiles);
    mapping = tc_mapping_resize(mapping, 0, job->n_positions);
    mapping.first_tile = frame->mapping.first_tile;

    uint64_t extents[TC_RANK_MAX] = {job->n_positions};
    memcpy(extents + 1, job->shape, job->rank * sizeof *extents);
    extents[1 + job->window.dims[0]] = 1;
    const tc_strided shape = tc_strided_whole(job->rank + 1, extents);
    return job->does & TC_UPDATES ? tc_slicing_add_update(frame, &mapping, &shape)
                                  : tc_slicing_add_slice(frame, &mapping, &shape);
}

static const tc_span *add_scale(const tc_slicing_frame *frame)
{
    const tc_tensor scale = {.name = "scale",
                             .type = frame->job->scale_type,
                             .role = TC_ROLE_IN,
                             .initial = (const uint8_t *)&frame->job->scale_bits};
    return tc_spread_broadcast(frame->program, frame->exchange,
                               tc_program_add_local(frame->program, &scale, 0, WORD_BYTES),
                               frame->mapping.first_tile, frame->mapping.n_parts);
}

static int by_offset_then_slice(const void *left, const void *right, void *context)
{
    const uint32_t *offsets = context, a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (offsets[a] != offsets[b])
        return offsets[a] < offsets[b] ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* Constant offsets are remapped as the program is built, and for an add sorted, which brings the
 * repeats of each together. */
static void resolve_constant_offsets(const tc_slicing_job *job, tc_arena *arena, wiring *w)
{
    uint32_t *remapped = TC_NEW(arena, uint32_t, job->n_positions);
    w->offsets = TC_NEW(arena, uint32_t, job->n_positions);
    w->slice_order = TC_NEW(arena, uint32_t, job->n_positions);
    if (arena->failed)
        return;
    for (uint32_t k = 0; k < job->n_positions; k++) {
        const bool is_remapped = job->remaps && job->offsets[k] >= job->shape[job->window.dims[0]];
        remapped[k] = is_remapped ? 0 : job->offsets[k];
        w->slice_order[k] = k;
    }
    if (job->does & TC_ADDS)
        qsort_r(w->slice_order, job->n_positions, sizeof(uint32_t), by_offset_then_slice, remapped);
    for (uint32_t k = 0; k < job->n_positions; k++)
        w->offsets[k] = remapped[w->slice_order[k]];
}

/* An even share of the rows that the vertex writes, rounded up to whole words. */
static uint64_t rows_per_worker(uint64_t n_rows, uint64_t row_bytes, uint32_t n_workers)
{
    const uint64_t rows_in_words = row_bytes % WORD_BYTES == 0 ? 1 : row_bytes % 2 == 0 ? 2 : 4;
    return tc_round_up(tc_ceil_div(n_rows, n_workers), rows_in_words);
}

static void add_vertex(const tc_slicing_frame *frame, const wiring *w, tc_step *step, uint32_t part)
{
    const tc_slicing_job *job = frame->job;
    const bool is_update = job->does & TC_UPDATES, is_add = job->does & TC_ADDS;
    const tc_slice_work work = {job->type, tc_mapping_columns(&frame->mapping, part),
                                job->n_positions, is_update, frame->program->device->n_workers};
    const uint64_t share = rows_per_worker(is_update ? frame->mapping.n_rows : job->n_positions,
                                           work.width * tc_type_size(job->type), work.n_workers);
    tc_field split = TC_VALUE_FIELD("splitSingleRegion", TC_BOOL, false);
    tc_field order =
        tc_slicing_constants("sliceOrder", w->slice_order, w->offsets ? work.n_rows : 0);
    split.is_optional = is_add;
    order.is_optional = !w->offsets;
    tc_field fields[] = {
        w->offsets ? tc_slicing_constants("offsets", w->offsets, job->n_positions)
                   : TC_POINTER_FIELD("offsets", TC_ROLE_IN, frame->offsets[part]),
        TC_POINTER_FIELD("baseT", is_update ? TC_ROLE_INOUT : TC_ROLE_IN,
                         tc_span_block(frame->work, part)),
        TC_POINTER_FIELD("subT", is_update ? TC_ROLE_IN : TC_ROLE_OUT,
                         tc_span_block(w->slices, part)),
        TC_VALUE_FIELD("baseOffset", TC_UINT, 0),
        TC_VALUE_FIELD("numBaseElements", TC_UINT, frame->mapping.n_rows),
        TC_VALUE_FIELD("regionSize", TC_UINT, work.width),
        TC_VALUE_FIELD("maxElementsPerWorker", TC_UINT, share),
        TC_OPTIONAL_FIELD("numOffsets", job->n_positions),
        TC_OPTIONAL_FIELD("type", job->type),
        TC_VALUE_FIELD("indicesAreSorted", TC_BOOL, false),
        split,
        TC_POINTER_FIELD("scale", TC_ROLE_IN, is_add ? w->scales[part] : (tc_span){0}),
        TC_OPTIONAL_FIELD("scaleType", job->scale_type),
        order,
    };
    const tc_vertex vertex = {.kernel = w->kernel,
                              .tile = tc_mapping_tile(&frame->mapping, part),
                              .n_workers = work.n_workers,
                              .cycles = is_add ? tc_multi_add_cycles(work, job->scale_type)
                                               : tc_multi_copy_cycles(work),
                              .n_fields = TC_COUNT(fields) - (is_add ? 0 : ADD_FIELDS),
                              .fields = fields};
    tc_program_add_vertex(frame->program, step, &vertex);
}

bool tc_slicing_build_multi(const tc_slicing_frame *frame, tc_error *err)
{
    const tc_slicing_job *job = frame->job;
    const built_in chosen = choose_built_in(job);
    wiring w = {.kernel = tc_case_kernel(frame->c, chosen.kernel, err)};
    if (!w.kernel)
        return false;
    tc_slicing_note_other_name(frame, chosen.function);
    w.slices = add_slices(frame);
    if (job->does & TC_ADDS)
        w.scales = add_scale(frame);
    if (job->has_constant_offsets)
        resolve_constant_offsets(job, frame->program->arena, &w);
    if (job->n_positions == 0) {
        frame->program->why_source_is_idle = "it has no offsets";
        return true;
    }
    if (frame->mapping.n_parts == 0)
        frame->program->why_source_is_idle = "its slices are empty";
    tc_step *step = tc_program_add_step(frame->program, TC_STEP_COMPUTE, frame->c->codelet->name);
    for (uint32_t part = 0; step && part < frame->mapping.n_parts; part++)
        add_vertex(frame, &w, step, part);
    return true;
}

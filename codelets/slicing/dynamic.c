/* Builds the programs of dynamicSlice and dynamicUpdate. Dimensions are sliced one at a time, a
 * compute set each, in the mapping's order: stage i cuts level i, whose first i sliced dimensions
 * are cut already, to level i + 1. Level 0 is the base and the last level is the slice. */
#include "codelets/slicing/cycles.h"
#include "codelets/slicing/frame.h"
#include "engine/codelet/case.h"
#include "engine/codelet/kernel_pair.h"
#include "engine/host/kernel.h"

TC_BUILT_IN_KERNEL(built_in_slice, tc_dynamic_slice, "DynamicSlice");
TC_BUILT_IN_KERNEL(built_in_update, tc_dynamic_update, "DynamicUpdateSlice");

#define REMAP_BIT (UINT32_C(1) << 31)

/* A level's part is [n_outer][extent][n_inner][its columns]. */
typedef struct {
    uint32_t dim, offset_index;
    uint64_t n_outer, extent, size, n_inner;
} stage;

typedef struct {
    const tc_slicing_frame *frame;
    const tc_kernel *slice_kernel, *update_kernel;
    uint32_t n_stages;
    stage stages[TC_RANK_MAX];
    tc_tensor *levels[TC_RANK_MAX]; /* what each stage cuts */
    tc_mapping slice_mapping;
} chain;

static void plan_stages(chain *ch)
{
    const tc_slicing_frame *frame = ch->frame;
    const tc_slice_window *window = &frame->job->window;
    /* With no dimension to slice, one stage moves the one row that there is. */
    ch->n_stages = TC_MAX(window->n_dims, 1);
    ch->stages[0] = (stage){.n_outer = 1, .extent = 1, .size = 1, .n_inner = 1};
    ch->levels[0] = frame->work;
    ch->slice_mapping = frame->mapping;
    const bool is_empty = frame->mapping.n_sliced < window->n_dims;
    uint64_t n_outer = 1, n_inner = frame->mapping.n_rows;
    for (uint32_t i = 0; i < window->n_dims; i++) {
        const uint32_t dim = is_empty ? window->dims[i] : frame->mapping.order[i];
        uint32_t index = 0;
        while (window->dims[index] != dim)
            index++;
        const uint64_t extent = frame->job->shape[dim], size = window->sizes[index];
        n_inner /= TC_MAX(extent, 1);
        ch->stages[i] = (stage){dim, index, n_outer, extent, size, n_inner};
        n_outer *= size;
        if (i > 0)
            ch->levels[i] = tc_slicing_add_scratch(
                frame, tc_arena_printf(frame->program->arena, "partial-slice-%u", (unsigned)i),
                &ch->slice_mapping);
        ch->slice_mapping = tc_mapping_resize(ch->slice_mapping, dim, size);
    }
}

static tc_field offset_field(const tc_slicing_frame *frame, const stage *s, uint32_t part)
{
    static const uint32_t origin = 0;
    if (!frame->offsets)
        return tc_slicing_constants("offset", &origin, 1);
    tc_span offset = frame->offsets[part];
    offset.offset = s->offset_index;
    offset.n_elems = 1;
    return TC_POINTER_FIELD("offset", TC_ROLE_IN, offset);
}

/* Moves the window of level `i` to `sub`, or back. */
static void add_stage(const chain *ch, uint32_t i, tc_tensor *sub, bool is_update)
{
    const tc_slicing_frame *frame = ch->frame;
    tc_program *program = frame->program;
    const stage *s = &ch->stages[i];
    const char *verb = is_update ? "update" : "slice";
    tc_step *step = tc_program_add_step(
        program, TC_STEP_COMPUTE,
        ch->n_stages > 1 ? tc_arena_printf(program->arena, "%s dim %u", verb, (unsigned)s->dim)
                         : verb);
    /* As upstream, one contiguous region is shared among the workers, and a list is not. */
    const bool is_1d = s->n_outer == 1;
    for (uint32_t part = 0; step && part < frame->mapping.n_parts; part++) {
        const tc_slice_work work = {frame->job->type,
                                    s->n_inner * tc_mapping_columns(&frame->mapping, part), s->size,
                                    is_update, program->device->n_workers};
        tc_field n_regions = TC_OPTIONAL_FIELD("numRegions", s->n_outer);
        n_regions.is_optional = is_1d;
        tc_field fields[] = {
            offset_field(frame, s, part),
            TC_POINTER_FIELD("baseT", is_update ? TC_ROLE_INOUT : TC_ROLE_IN,
                             tc_span_block(ch->levels[i], part)),
            TC_POINTER_FIELD("subT", is_update ? TC_ROLE_IN : TC_ROLE_OUT,
                             tc_span_block(sub, part)),
            TC_VALUE_FIELD("numBaseElements", TC_UINT,
                           s->extent | (frame->job->remaps ? REMAP_BIT : 0)),
            TC_VALUE_FIELD("numSubElements", TC_UINT, s->size),
            TC_VALUE_FIELD("regionSize", TC_UINT, work.width),
            n_regions,
            TC_OPTIONAL_FIELD("type", work.type),
        };
        const tc_vertex vertex = {.kernel = is_update ? ch->update_kernel : ch->slice_kernel,
                                  .tile = tc_mapping_tile(&frame->mapping, part),
                                  .n_workers = is_1d ? work.n_workers : 1,
                                  .cycles = is_1d ? tc_dynamic_1d_cycles(work)
                                                  : tc_dynamic_2d_cycles(work, s->n_outer),
                                  .n_fields = TC_COUNT(fields),
                                  .fields = fields};
        tc_program_add_vertex(program, step, &vertex);
    }
}

static bool choose_kernels(chain *ch, tc_error *err)
{
    const tc_case *c = ch->frame->c;
    ch->slice_kernel = &built_in_slice;
    ch->update_kernel = &built_in_update;
    if (ch->frame->job->does & TC_SLICES)
        return tc_kernel_pair_replace(c, &ch->slice_kernel, &ch->update_kernel, "tc_dynamic_update",
                                      err);
    return tc_kernel_pair_replace(c, &ch->update_kernel, &ch->slice_kernel, "tc_dynamic_slice",
                                  err);
}

bool tc_slicing_build_dynamic(const tc_slicing_frame *frame, tc_error *err)
{
    chain ch = {.frame = frame};
    if (!choose_kernels(&ch, err))
        return false;
    plan_stages(&ch);
    const uint32_t does = frame->job->does, last = ch.n_stages - 1;
    tc_tensor *slice =
        does & TC_SLICES ? tc_slicing_add_slice(frame, &ch.slice_mapping, NULL) : NULL;
    tc_tensor *update =
        does & TC_UPDATES ? tc_slicing_add_update(frame, &ch.slice_mapping, NULL) : NULL;
    if (ch.slice_mapping.n_rows * ch.slice_mapping.n_columns == 0)
        return true;

    for (uint32_t i = 0; i < last; i++)
        add_stage(&ch, i, ch.levels[i + 1], false);
    if (slice)
        add_stage(&ch, last, slice, false);
    for (uint32_t i = ch.n_stages; update && i-- > 0;)
        add_stage(&ch, i, i == last ? update : ch.levels[i + 1], true);
    return true;
}

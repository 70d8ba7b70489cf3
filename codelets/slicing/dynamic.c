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
extern const tc_built_in_assembly tc_assembly_slicing_dynamic;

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

/* Assembly may load the whole of the word in which its source ends. */
static tc_field data_field(const char *name, tc_role role, tc_span span, const tc_kernel *kernel)
{
    tc_field field = TC_POINTER_FIELD(name, role, span);
    if (role == TC_ROLE_IN && span.tensor && tc_kernel_is_simulated(kernel))
        field.overread_bytes = -tc_span_bytes(span) % 4;
    return field;
}

/* Moves the window of level `i` to `sub`, or back. */
static void add_stage(const chain *ch, uint32_t i, tc_tensor *sub, bool is_update)
{
    const tc_slicing_frame *frame = ch->frame;
    tc_program *program = frame->program;
    const stage *s = &ch->stages[i];
    const tc_kernel *kernel = is_update ? ch->update_kernel : ch->slice_kernel;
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
            data_field("baseT", is_update ? TC_ROLE_INOUT : TC_ROLE_IN,
                       tc_span_block(ch->levels[i], part), kernel),
            data_field("subT", is_update ? TC_ROLE_IN : TC_ROLE_OUT, tc_span_block(sub, part),
                       kernel),
            TC_VALUE_FIELD("numBaseElements", TC_UINT,
                           s->extent | (frame->job->remaps ? REMAP_BIT : 0)),
            TC_VALUE_FIELD("numSubElements", TC_UINT, s->size),
            TC_VALUE_FIELD("regionSize", TC_UINT, work.width),
            n_regions,
            TC_OPTIONAL_FIELD("type", work.type),
        };
        const tc_vertex vertex = {.kernel = kernel,
                                  .tile = tc_mapping_tile(&frame->mapping, part),
                                  .n_workers = is_1d ? work.n_workers : 1,
                                  .cycles = is_1d ? tc_dynamic_1d_cycles(work)
                                                  : tc_dynamic_2d_cycles(work, s->n_outer),
                                  .n_fields = TC_COUNT(fields),
                                  .fields = fields};
        tc_program_add_vertex(program, step, &vertex);
    }
}

/* A pointer to quarters takes two words of the state, so assembly has entry points for them. */
static const char *const slice_names[] = {"tc_dynamic_slice", "tc_dynamic_slice_quarter"};
static const char *const update_names[] = {"tc_dynamic_update", "tc_dynamic_update_quarter"};

static const char *name_as_the_test_does(const tc_case *c, const char *const names[2])
{
    const tc_value *entry = &c->common[TC_COMMON_ENTRY];
    return names[entry->is_set && strcmp(entry->text, names[1]) == 0];
}

static bool choose_kernels(chain *ch, tc_error *err)
{
    const tc_case *c = ch->frame->c;
    const tc_kernel **slice = &ch->slice_kernel, **update = &ch->update_kernel;
    *slice = &built_in_slice;
    *update = &built_in_update;
    const bool is_loaded =
        ch->frame->job->does & TC_SLICES
            ? tc_kernel_pair_replace(c, slice, update, name_as_the_test_does(c, update_names), err)
            : tc_kernel_pair_replace(c, update, slice, name_as_the_test_does(c, slice_names), err);
    const tc_built_in_assembly *file = &tc_assembly_slicing_dynamic;
    const bool is_quarter = ch->frame->job->type == TC_QUARTER;
    return is_loaded && tc_case_apply_kernel_key(c, slice, file, slice_names[is_quarter], err) &&
           tc_case_apply_kernel_key(c, update, file, update_names[is_quarter], err);
}

static void note_other_name(const tc_slicing_frame *frame, const tc_kernel *kernel,
                            const char *const names[2])
{
    /* A kernel in C serves every type, under either name. */
    if (kernel->is_users)
        tc_slicing_note_other_name(frame, tc_kernel_is_simulated(kernel)
                                              ? names[frame->job->type == TC_QUARTER]
                                              : name_as_the_test_does(frame->c, names));
}

/* Why a slice that is not empty does not run the user's kernel; NULL if it does. */
static const char *explain_idle_kernel(const chain *ch)
{
    const tc_slicing_job *job = ch->frame->job;
    const bool is_quarter = job->type == TC_QUARTER;
    tc_arena *arena = ch->frame->program->arena;
    if (ch->update_kernel->is_users && !(job->does & TC_UPDATES))
        return tc_arena_printf(
            arena,
            "your kernel's name makes it the update kernel, and dynamic-slice "
            "runs only the slice kernel, %s",
            slice_names[is_quarter && tc_kernel_is_simulated(ch->update_kernel)]);
    if (ch->slice_kernel->is_users && !(job->does & TC_SLICES) && ch->n_stages == 1)
        return tc_arena_printf(
            arena,
            "your kernel's name makes it the slice kernel, which an update runs "
            "only if it has several 'dims'; the update kernel is %s",
            update_names[is_quarter && tc_kernel_is_simulated(ch->slice_kernel)]);
    return NULL;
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
    if (ch.slice_mapping.n_rows * ch.slice_mapping.n_columns == 0) {
        frame->program->why_source_is_idle = "its slice is empty";
        return true;
    }
    frame->program->why_source_is_idle = explain_idle_kernel(&ch);
    note_other_name(frame, ch.slice_kernel, slice_names);
    note_other_name(frame, ch.update_kernel, update_names);

    for (uint32_t i = 0; i < last; i++)
        add_stage(&ch, i, ch.levels[i + 1], false);
    if (slice)
        add_stage(&ch, last, slice, false);
    for (uint32_t i = ch.n_stages; update && i-- > 0;)
        add_stage(&ch, i, i == last ? update : ch.levels[i + 1], true);
    return true;
}

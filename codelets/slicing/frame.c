/* Declares a slicing program's tensors, and adds the steps that screen offsets and zero slices. */
#include "codelets/slicing/frame.h"

#include "codelets/slicing/cycles.h"
#include "engine/codelet/case.h"
#include "engine/codelet/kernel_names.h"
#include "engine/host/kernel.h"
#include "engine/ipu/spread.h"

TC_BUILT_IN_KERNEL(screen_kernel, tc_screen_offsets, "ScreenOffsets");
TC_BUILT_IN_KERNEL(zero_kernel, tc_zero, "Zero");
extern const tc_built_in_assembly tc_assembly_slicing_options;

void tc_slicing_note_other_name(const tc_slicing_frame *frame, const char *function)
{
    static const char *const functions[] = {"tc_dynamic_slice",
                                            "tc_dynamic_slice_quarter",
                                            "tc_dynamic_update",
                                            "tc_dynamic_update_quarter",
                                            "tc_multi_slice",
                                            "tc_multi_update",
                                            "tc_multi_update_add",
                                            "tc_multi_update_add_constant",
                                            "tc_screen_offsets",
                                            "tc_zero",
                                            NULL};
    tc_kernel_names_note_other(frame->c, frame->program, function, functions);
}

static tc_tensor declare(const tc_slicing_frame *frame, const char *name, tc_role role,
                         const tc_strided *shape)
{
    const tc_slicing_job *job = frame->job;
    tc_tensor tensor = {.name = name,
                        .type = job->type,
                        .metadata = job->metadata,
                        .role = role,
                        .is_copied = !(job->does & TC_ADDS),
                        .fill = tc_case_fill(frame->c)};
    /* Integers span their type, so that no byte could be left behind unseen. */
    if (tensor.fill.kind == TC_FILL_RANDOM && tc_types[job->type].type_class != TC_FLOATING)
        tensor.fill = (tc_fill){.has_range = true, .low = -0x1p64, .high = 0x1p64};
    if (shape) {
        tensor.rank = shape->rank;
        memcpy(tensor.shape, shape->shape, sizeof tensor.shape);
    }
    return tensor;
}

tc_field tc_slicing_constants(const char *name, const uint32_t *values, size_t n_values)
{
    return (tc_field){.name = name,
                      .kind = TC_FIELD_VALUES,
                      .type = TC_UINT,
                      .values = values,
                      .n_values = n_values};
}

/* The regions of the slice at offset 0, which is the view that a result is mapped like. */
static int64_t count_regions(const tc_slicing_frame *frame, const tc_mapping *mapping)
{
    const tc_slicing_job *job = frame->job;
    const tc_device *device = frame->program->device;
    const uint64_t part_elems =
        mapping->n_parts ? mapping->n_rows * tc_mapping_columns(mapping, 0) : 0;
    if (part_elems > device->end_address - device->first_address)
        return 0; /* the case will run out of memory, and counting would take long */
    tc_strided slice = tc_strided_whole(job->rank, job->shape);
    for (uint32_t i = 0; i < job->window.n_dims; i++)
        slice = tc_strided_slice(slice, job->window.dims[i], 0, job->window.sizes[i]);
    return (int64_t)tc_mapping_count_regions(mapping, slice);
}

static void add_base(tc_slicing_frame *frame)
{
    const tc_slicing_job *job = frame->job;
    tc_program *program = frame->program;
    const tc_mapping mapping =
        job->is_linear ? tc_mapping_linear(job->rank, job->shape, job->type, program->n_tiles, 0)
                       : frame->mapping;
    const tc_role role = job->does & TC_UPDATES ? TC_ROLE_INOUT : TC_ROLE_IN;
    frame->base = tc_spread_add_tensor(program, declare(frame, "base", role, NULL), &mapping);
    frame->work = job->is_linear ? tc_slicing_add_scratch(frame, "base-sliceable", &frame->mapping)
                                 : frame->base;
    program->n_regions = count_regions(frame, &mapping);
}

/* The dynamic vertices remap for themselves, and all skip a lone offset that is out of range. */
static bool needs_screening(const tc_slicing_job *job)
{
    return job->remaps ? job->does & TC_MULTI : job->validates || job->window.n_dims > 1;
}

static tc_tensor *screen_offsets(const tc_slicing_frame *frame, tc_tensor *offsets)
{
    const tc_slicing_job *job = frame->job;
    tc_program *program = frame->program;
    uint32_t *extents = TC_NEW(program->arena, uint32_t, job->window.n_dims);
    if (program->arena->failed)
        return NULL;
    for (uint32_t i = 0; i < job->window.n_dims; i++)
        extents[i] = (uint32_t)job->shape[job->window.dims[i]];
    const tc_tensor declared = {.name = "offsets-screened",
                                .type = TC_UINT,
                                .role = TC_ROLE_SCRATCH,
                                .rank = 1,
                                .shape = {offsets->n_elems}};
    tc_tensor *screened = tc_program_add_local(program, &declared, 0, 1);
    tc_field fields[] = {
        TC_POINTER_FIELD("offsets", TC_ROLE_IN, tc_span_block(offsets, 0)),
        TC_POINTER_FIELD("screened", TC_ROLE_OUT, tc_span_block(screened, 0)),
        tc_slicing_constants("extents", extents, job->window.n_dims),
        TC_VALUE_FIELD("numPositions", TC_UINT, job->n_positions),
        TC_VALUE_FIELD("numDims", TC_UINT, job->window.n_dims),
        TC_VALUE_FIELD("remap", TC_UINT, job->remaps),
        TC_VALUE_FIELD("validate", TC_UINT, job->validates),
        TC_VALUE_FIELD("padding", TC_UINT, job->pads),
    };
    tc_program_add_vertex(program, tc_program_add_step(program, TC_STEP_COMPUTE, "screen offsets"),
                          &(tc_vertex){.kernel = frame->screen_kernel,
                                       .tile = 0,
                                       .n_workers = 1,
                                       .cycles = tc_screen_cycles(offsets->n_elems),
                                       .n_fields = TC_COUNT(fields),
                                       .fields = fields});
    return screened;
}

/* Returns the tensor, on tile 0, that the slicing vertices are to read. */
static tc_tensor *add_offsets(const tc_slicing_frame *frame)
{
    const tc_slicing_job *job = frame->job;
    const tc_tensor declared = {.name = "offsets",
                                .type = TC_UINT,
                                .role = TC_ROLE_IN,
                                .rank = 1,
                                .shape = {job->n_positions * job->window.n_dims},
                                .initial = (const uint8_t *)job->offsets};
    tc_tensor *offsets = tc_program_add_local(frame->program, &declared, 0, 1);
    return needs_screening(job) ? screen_offsets(frame, offsets) : offsets;
}

bool tc_slicing_open(const tc_case *c, const tc_slicing_job *job, tc_program *program,
                     tc_slicing_frame *frame, tc_error *err)
{
    *frame = (tc_slicing_frame){.c = c,
                                .job = job,
                                .program = program,
                                .screen_kernel = &screen_kernel,
                                .zero_kernel = &zero_kernel};
    const tc_built_in_assembly *file = &tc_assembly_slicing_options;
    if (!tc_case_apply_kernel_key(c, &frame->screen_kernel, file, "tc_screen_offsets", err) ||
        !tc_case_apply_kernel_key(c, &frame->zero_kernel, file, "tc_zero", err))
        return false;
    frame->mapping = tc_mapping_sliceable(job->rank, job->shape, job->type, &job->window,
                                          job->min_grain, program->n_tiles);
    add_base(frame);
    const bool has_offset_tensor = !job->has_constant_offsets && job->window.n_dims > 0;
    tc_tensor *offsets = has_offset_tensor ? add_offsets(frame) : NULL;
    frame->exchange = tc_spread_add_exchange(program, "distribute");
    if (offsets)
        frame->offsets = tc_spread_broadcast(program, frame->exchange, offsets,
                                             frame->mapping.first_tile, frame->mapping.n_parts);
    if (job->is_linear)
        tc_spread_rearrange(program, frame->exchange, frame->base, frame->work);
    return true;
}

void tc_slicing_close(const tc_slicing_frame *frame)
{
    if (frame->job->is_linear && frame->job->does & TC_UPDATES)
        tc_spread_rearrange(frame->program, tc_spread_add_exchange(frame->program, "write back"),
                            frame->work, frame->base);
}

tc_tensor *tc_slicing_add_scratch(const tc_slicing_frame *frame, const char *name,
                                  const tc_mapping *mapping)
{
    return tc_spread_add_tensor(frame->program, declare(frame, name, TC_ROLE_SCRATCH, NULL),
                                mapping);
}

/* A quarter tensor's format and scale are one more element, on tile 0, which a slice copies. */
static void copy_metadata(const tc_slicing_frame *frame)
{
    const tc_tensor given = {.name = "base-metadata",
                             .type = TC_UCHAR,
                             .role = TC_ROLE_IN,
                             .initial = &frame->job->metadata};
    const tc_tensor copied = {.name = "slice-metadata", .type = TC_UCHAR, .role = TC_ROLE_OUT};
    tc_tensor *from = tc_program_add_local(frame->program, &given, 0, 1);
    tc_tensor *to = tc_program_add_local(frame->program, &copied, 0, 1);
    tc_program_add_copy(frame->program, frame->exchange, tc_span_block(from, 0),
                        tc_span_block(to, 0));
}

static void zero_tensor(const tc_slicing_frame *frame, tc_tensor *tensor)
{
    tc_program *program = frame->program;
    tc_step *step = tc_program_add_step(program, TC_STEP_COMPUTE, "zero padding");
    for (size_t part = 0; step && part < tensor->n_blocks; part++) {
        const uint64_t size_bytes = tensor->blocks[part].n_elems * tc_type_size(tensor->type);
        tc_field fields[] = {TC_POINTER_FIELD("out", TC_ROLE_OUT, tc_span_block(tensor, part)),
                             TC_VALUE_FIELD("numBytes", TC_UINT, size_bytes)};
        tc_program_add_vertex(program, step,
                              &(tc_vertex){.kernel = frame->zero_kernel,
                                           .tile = tensor->blocks[part].tile,
                                           .n_workers = 1,
                                           .cycles = tc_zero_cycles(size_bytes),
                                           .n_fields = TC_COUNT(fields),
                                           .fields = fields});
    }
}

tc_tensor *tc_slicing_add_slice(const tc_slicing_frame *frame, const tc_mapping *mapping,
                                const tc_strided *shape)
{
    const tc_slicing_job *job = frame->job;
    tc_tensor *slice = tc_spread_add_tensor(
        frame->program, declare(frame, job->slice_name, TC_ROLE_OUT, shape), mapping);
    if (job->type == TC_QUARTER)
        copy_metadata(frame);
    if (job->pads)
        zero_tensor(frame, slice);
    return slice;
}

tc_tensor *tc_slicing_add_update(const tc_slicing_frame *frame, const tc_mapping *mapping,
                                 const tc_strided *shape)
{
    tc_program *program = frame->program;
    const tc_tensor declared = declare(frame, frame->job->update_name, TC_ROLE_IN, shape);
    tc_mapping own = *mapping;
    own.first_tile =
        tc_mapping_first_tile(shape ? shape->rank : own.rank, shape ? shape->shape : own.shape,
                              &frame->job->window, program->n_tiles);
    tc_tensor *update = tc_spread_add_tensor(program, declared, &own);
    if (own.first_tile == mapping->first_tile)
        return update;
    tc_tensor *landed = tc_slicing_add_scratch(frame, "update-landed", mapping);
    for (uint32_t part = 0; landed && part < mapping->n_parts; part++)
        tc_program_add_copy(program, frame->exchange, tc_span_block(update, part),
                            tc_span_block(landed, part));
    return landed;
}

/* Defines block-transpose, which runs popsparse::BlockTransposeGradW on one tile. */
#include "codelets/transpose/reference.h"
#include "engine/codelet/case.h"
#include "engine/host/kernel.h"

#include <inttypes.h>

TC_BUILT_IN_KERNEL(built_in, tc_block_transpose, "BlockTransposeGradW");
extern const tc_built_in_assembly tc_assembly_transpose_kernel;

#define ANYWHERE_ENTRY "tc_block_transpose_anywhere"

enum {
    VECTOR_BYTES = 8,
    STRIP_BYTES = 32,
    ROW_VECTORS_MAX = 511, /* the row stride is a signed 10-bit count of vectors */
};

enum { TYPE, SHAPE, Z_SIZE, XY_SIZE, BLOCK_SIZE };

/* The shape is hashed with the tensors, so each way of giving it has the same golden line. */
static const tc_param params[] = {
    [TYPE] = {.name = "type",
              .alias = "data-type",
              .kind = TC_PARAM_TYPE,
              .types = 1U << TC_HALF | 1U << TC_FLOAT,
              .fallback = "float",
              .help = "the element type"},
    [SHAPE] = {.name = "shape",
               .kind = TC_PARAM_INTS,
               .flags = TC_PARAM_UNHASHED,
               .help = "[Z, XY], the rows and columns of `in`; default: the data's"},
    [Z_SIZE] = {.name = "z-size",
                .kind = TC_PARAM_INT,
                .flags = TC_PARAM_UNHASHED,
                .help = "Z alone: a multiple of 8 for float, of 16 for half"},
    [XY_SIZE] = {.name = "x-y-size",
                 .kind = TC_PARAM_INT,
                 .flags = TC_PARAM_UNHASHED,
                 .help = "XY alone: whole blocks, at most 1022 for float, 2044 for half"},
    [BLOCK_SIZE] = {.name = "block-size",
                    .kind = TC_PARAM_INT,
                    .flags = TC_PARAM_REQUIRED,
                    .help = "columns in one block: a multiple of 2 for float, of 4 for half"},
};

typedef struct {
    uint64_t value;
    tc_loc at;
} extent;

typedef struct {
    tc_type type;
    extent z, xy, block;
    uint64_t strip_rows, vector_elems;
} geometry;

static extent extent_of(const tc_value *value)
{
    return (extent){(uint64_t)value->number, value->at};
}

static bool read_shape(const tc_case *c, geometry *g, tc_error *err)
{
    const tc_value *shape = &c->values[SHAPE], *z = &c->values[Z_SIZE], *xy = &c->values[XY_SIZE];
    const tc_data *data = tc_case_input(c, "in");
    g->z = extent_of(z);
    g->xy = extent_of(xy);
    if (shape->is_set) {
        if (z->is_set || xy->is_set)
            return tc_fail(err, shape->at, "give 'shape', or 'z-size' and 'x-y-size', not both");
        if (shape->n_list != 2)
            return tc_fail(err, shape->at, "'shape' has %zu extent%s; it must be [Z, XY]",
                           shape->n_list, tc_plural(shape->n_list));
        g->z = (extent){(uint64_t)shape->list[0], shape->at};
        g->xy = (extent){(uint64_t)shape->list[1], shape->at};
    } else if (z->is_set && xy->is_set) {
        return true;
    } else if (data && z->is_set) {
        g->xy = (extent){data->n_elems / TC_MAX(g->z.value, 1), data->at};
    } else if (data && xy->is_set) {
        g->z = (extent){data->n_elems / TC_MAX(g->xy.value, 1), data->at};
    } else if (data && data->rank == 2) {
        g->z = (extent){data->shape[0], data->at};
        g->xy = (extent){data->shape[1], data->at};
    } else {
        return tc_fail(err, c->at,
                       "block-transpose needs 'shape: [Z, XY]', or 'z-size' and 'x-y-size', or "
                       "data for 'in' as a list of rows");
    }
    return true;
}

static bool check_multiple(const char *what, extent length, uint64_t step, const char *step_name,
                           tc_error *err)
{
    if (length.value > 0 && length.value % step == 0)
        return true;
    return tc_fail(err, length.at,
                   "%s is %" PRIu64 "; it must be a positive multiple of %" PRIu64 ", %s", what,
                   length.value, step, step_name);
}

static bool read_geometry(const tc_case *c, geometry *g, tc_error *err)
{
    const tc_type type = (tc_type)c->values[TYPE].number;
    const bool is_half = type == TC_HALF;
    *g = (geometry){.type = type,
                    .block = extent_of(&c->values[BLOCK_SIZE]),
                    .strip_rows = STRIP_BYTES / tc_type_size(type),
                    .vector_elems = VECTOR_BYTES / tc_type_size(type)};
    if (!read_shape(c, g, err) ||
        !check_multiple("'block-size'", g->block, g->vector_elems,
                        is_half ? "the halves in 8 bytes" : "the floats in 8 bytes", err) ||
        !check_multiple("Z ('z-size')", g->z, g->strip_rows,
                        is_half ? "the halves in 32 bytes" : "the floats in 32 bytes", err) ||
        !check_multiple("XY ('x-y-size')", g->xy, g->block.value, "the 'block-size'", err))
        return false;
    if (g->xy.value > ROW_VECTORS_MAX * g->vector_elems)
        return tc_fail(err, g->xy.at,
                       "XY ('x-y-size') is %" PRIu64 "; it must be at most %" PRIu64
                       " for %s, as the row stride is at most %d units of 8 bytes",
                       g->xy.value, ROW_VECTORS_MAX * g->vector_elems, tc_types[type].name,
                       ROW_VECTORS_MAX);
    if (g->z.value > UINT16_MAX)
        return tc_fail(err, g->z.at,
                       "Z ('z-size') is %" PRIu64 "; it must be at most %d, as numZ has 16 bits",
                       g->z.value, UINT16_MAX);
    return true;
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    geometry g;
    return read_geometry(c, &g, err) ? TC_CASE_OK : TC_CASE_ERROR;
}

/* poplibs' estimate, from popsparse/PerformanceEstimation.hpp. */
static uint64_t estimate_cycles(const geometry *g, uint64_t worker_blocks, uint32_t n_workers)
{
    const uint64_t strips = (g->type == TC_HALF ? 23 : 12) * (g->block.value / g->vector_elems);
    return 18 + n_workers * (34 + worker_blocks * (3 + g->z.value / g->strip_rows * (3 + strips)));
}

/* Whether the tensors surely fit in different memory elements, beside assembly. Its code takes an
 * element, its state and the guards take less than another, and the gap may take two. */
static bool leaves_room_for_assembly(const geometry *g, const tc_device *device)
{
    const uint64_t tensor_bytes = g->z.value * g->xy.value * tc_type_size(g->type);
    return 2 * (tensor_bytes + 2 * (uint64_t)TC_ELEMENT_BYTES) <=
           device->end_address - device->first_address;
}

static const tc_kernel *choose_kernel(const tc_case *c, const geometry *g, bool *needs_apart,
                                      tc_error *err)
{
    const tc_value *entry = &c->common[TC_COMMON_ENTRY];
    *needs_apart = !entry->is_set || strcmp(entry->text, ANYWHERE_ENTRY) != 0;
    if (!tc_case_uses_built_in_assembly(c))
        return tc_case_kernel(c, &built_in, err);
    *needs_apart = leaves_room_for_assembly(g, tc_case_device(c));
    return tc_case_assembly_kernel(c, &tc_assembly_transpose_kernel,
                                   *needs_apart ? "tc_block_transpose" : ANYWHERE_ENTRY, err);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    geometry g;
    bool needs_apart;
    const tc_kernel *kernel =
        read_geometry(c, &g, err) ? choose_kernel(c, &g, &needs_apart, err) : NULL;
    if (!kernel)
        return false;
    const uint32_t n_workers = program->device->n_workers;
    const uint64_t n_blocks = g.xy.value / g.block.value;
    const uint64_t worker_blocks = tc_ceil_div(n_blocks, n_workers);

    const tc_tensor rows = {.name = "in",
                            .type = g.type,
                            .role = TC_ROLE_IN,
                            .rank = 2,
                            .shape = {g.z.value, g.xy.value},
                            .fill = tc_case_fill(c)};
    const tc_tensor strips = {
        .name = "out",
        .type = g.type,
        .role = TC_ROLE_OUT,
        .rank = 4,
        .shape = {n_blocks, g.z.value / g.strip_rows, g.block.value, g.strip_rows},
        .is_copied = true};
    tc_tensor *in = tc_program_add_local(program, &rows, 0, VECTOR_BYTES);
    tc_tensor *out = tc_program_add_local(program, &strips, 0, VECTOR_BYTES);
    if (needs_apart)
        tc_program_keep_apart(program, in, out);
    if (needs_apart && tc_kernel_is_simulated(kernel))
        program->advice_on_room = "'in' and 'out' must lie in different memory elements unless "
                                  "'entry' is " ANYWHERE_ENTRY ", so name that kernel, or select "
                                  "other cases with -k";

    tc_field fields[] = {
        TC_POINTER_FIELD("in", TC_ROLE_IN, tc_span_block(in, 0)),
        TC_POINTER_FIELD("out", TC_ROLE_OUT, tc_span_block(out, 0)),
        TC_VALUE_FIELD("blockSizeXOrY", TC_USHORT, g.block.value),
        TC_VALUE_FIELD("numXOrYBlocks", TC_USHORT, n_blocks),
        TC_VALUE_FIELD("numZ", TC_USHORT, g.z.value),
        TC_VALUE_FIELD("maxXOrYBlocksPerWorker", TC_USHORT, worker_blocks),
        TC_OPTIONAL_FIELD("type", g.type),
    };
    tc_program_add_vertex(program, tc_program_add_step(program, TC_STEP_COMPUTE, "transpose"),
                          &(tc_vertex){.kernel = kernel,
                                       .n_workers = n_workers,
                                       .cycles = estimate_cycles(&g, worker_blocks, n_workers),
                                       .n_fields = TC_COUNT(fields),
                                       .fields = fields});
    return true;
}

static const tc_tensor_help tensors[] = {
    {"in", "input, [Z][XY]"},
    {"out", "output, [XY / block-size][Z / Bz][block-size][Bz]; Bz is 8 for float, 16 for half"},
};

static const tc_codelet block_transpose = {
    .name = "block-transpose",
    .help = "popsparse::BlockTransposeGradW: transposes a matrix block by block",
    .params = params,
    .n_params = TC_COUNT(params),
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .check = check,
    .has_assembly = tc_case_always_has_assembly,
    .build = build,
    .reference = tc_transpose_reference,
};

const tc_codelet *const tc_family_transpose[] = {&block_transpose, NULL};

/* Turns a cast's parameters into its two tensors and one vertex, laid out as upstream's
 * CastCodeletsTest lays them out. */
#include "codelets/cast/assembly.h"
#include "codelets/cast/parameters.h"
#include "engine/host/kernel.h"
#include "engine/numeric/element.h"

enum {
    PAD_BYTES = 48,      /* the least that follows a row */
    OVERREAD_BYTES = 24, /* how far upstream lets a vertex load past a row of src */
    PIECE_ELEMS = 8192,  /* of an exhaustive fill: fits any tile, and the host's L2 cache */
};

static const tc_tensor_help tensors[] = {
    {"src", "input: the elements to convert; a list of rows for Cast2D"},
    {"dst", "output: the converted elements, in the shape of src"},
};

TC_BUILT_IN_KERNEL(single_worker_kernel, tc_cast_1d_single_worker, "Cast1DSingleWorker");
TC_BUILT_IN_KERNEL(multi_worker_kernel, tc_cast_1d, "Cast1D");
TC_BUILT_IN_KERNEL(rows_kernel, tc_cast_2d, "Cast2D");

typedef struct {
    tc_cast_vertex vertex;
    tc_conversion how;
    size_t n_rows;
    uint64_t *row_lengths;
    size_t n_edges;
    uint64_t *edges;
} cast_case;

static uint64_t count_pieces(const tc_case *c)
{
    return tc_cast_is_exhaustive(c) ? tc_ceil_div(tc_cast_count_bit_patterns(c), PIECE_ELEMS) : 1;
}

/* These return false when memory runs out. */
static bool set_equal_rows(cast_case *cast, uint64_t n_rows, uint64_t length, tc_arena *arena)
{
    const bool has_rows = cast->vertex == TC_CAST_2D;
    cast->n_rows = has_rows ? n_rows : 1;
    cast->row_lengths = TC_NEW(arena, uint64_t, cast->n_rows);
    for (size_t i = 0; cast->row_lengths && i < cast->n_rows; i++)
        cast->row_lengths[i] = has_rows ? length : n_rows * length;
    return cast->row_lengths != NULL;
}

static bool set_listed_rows(cast_case *cast, const int64_t *lengths, size_t n_rows, tc_arena *arena)
{
    if (!set_equal_rows(cast, n_rows, 0, arena))
        return false;
    for (size_t i = 0; i < TC_MIN(cast->n_rows, n_rows); i++)
        cast->row_lengths[i] = (uint64_t)lengths[i];
    return true;
}

static bool set_rows_of_data(cast_case *cast, const tc_data *data, tc_arena *arena)
{
    if (cast->vertex != TC_CAST_2D || data->n_rows == 0)
        return set_equal_rows(cast, 1, data->n_elems, arena);
    cast->n_rows = data->n_rows;
    cast->row_lengths = tc_arena_copy(arena, data->row_lengths, data->n_rows * sizeof(uint64_t));
    return cast->row_lengths != NULL;
}

/* Room for every edge and for each row's negative last element, in rows that end inside a word. */
static bool set_rows_of_edges(cast_case *cast, tc_arena *arena)
{
    const int64_t n_edges = (int64_t)cast->n_edges;
    if (cast->vertex != TC_CAST_2D)
        return set_equal_rows(cast, 1, (uint64_t)((n_edges + 1) | 1), arena);
    const int64_t lengths[] = {(n_edges + 1) | 1, 2, 1};
    return set_listed_rows(cast, lengths, TC_COUNT(lengths), arena);
}

static bool set_rows(cast_case *cast, const tc_case *c, tc_arena *arena, tc_error *err)
{
    static const int64_t default_rows[] = {25, 12, 21};
    const tc_value *size = &c->values[SIZE];
    const tc_data *input = tc_case_input(c, "src");
    const tc_data *data = input ? input : tc_case_expected(c, "dst");
    bool is_set;
    if (tc_cast_is_exhaustive(c))
        is_set = set_equal_rows(cast, 1, TC_MIN(tc_cast_count_bit_patterns(c), PIECE_ELEMS), arena);
    else if (size->is_set && size->is_grid)
        is_set = set_equal_rows(cast, (uint64_t)size->list[0], (uint64_t)size->list[1], arena);
    else if (size->is_set)
        is_set = set_listed_rows(cast, size->list, size->n_list, arena);
    else if (data)
        is_set = set_rows_of_data(cast, data, arena);
    else if (cast->edges)
        is_set = set_rows_of_edges(cast, arena);
    else
        is_set = set_listed_rows(cast, default_rows, TC_COUNT(default_rows), arena);
    if (!is_set)
        return tc_fail_memory(err);

    /* `check` has seen `size`, but not the data's shape. */
    for (size_t i = 0; data && i < cast->n_rows; i++)
        if (!tc_cast_check_row_length(c, cast->row_lengths[i], data->at, err))
            return false;
    return !data || tc_cast_check_row_count(cast->n_rows, data->at, err);
}

/* Every row ends in -1, or the nearest thing, whose sign bits a faulty tail would spill. */
static void generate_edges(const tc_tensor *src, void *values, tc_random *random)
{
    (void)random;
    const cast_case *cast = src->context;
    uint64_t last;
    if (!tc_element_from_double(src->type, src->metadata & TC_F143, -1, &last))
        last = tc_element_highest(src->type);
    size_t index = 0, next_edge = 0;
    for (size_t row = 0; row < cast->n_rows; row++)
        for (uint64_t left = cast->row_lengths[row]; left > 0; left--)
            tc_element_set(src->type, values, index++,
                           left == 1 ? last : cast->edges[next_edge++ % cast->n_edges]);
}

/* As upstream: random values that both types hold, and seed 0 for counting data. */
static tc_fill fill_of(const tc_case *c, tc_conversion how, uint64_t piece)
{
    tc_fill fill = tc_case_fill(c);
    if (fill.kind == TC_FILL_EXHAUSTIVE)
        fill.first = piece * PIECE_ELEMS;
    if (fill.kind != TC_FILL_RANDOM)
        return fill;
    if (c->common[TC_COMMON_SEED].number == 0)
        return (tc_fill){.kind = TC_FILL_IOTA};
    if (tc_types[how.from].type_class == TC_FLOATING && tc_types[how.to].type_class == TC_UNSIGNED)
        return (tc_fill){.kind = TC_FILL_RANDOM, .has_range = true, .low = 0, .high = 255};
    return fill;
}

/* Every row starts `skew` bytes past an 8-byte boundary, and its pad runs up to the next row. */
static tc_tensor *add_tensor(tc_program *program, const cast_case *cast, tc_tensor *tensor,
                             uint32_t skew)
{
    if (cast->vertex == TC_CAST_2D) {
        tensor->has_rows = true;
        tensor->n_rows = cast->n_rows;
        tensor->row_lengths = cast->row_lengths;
    } else {
        tensor->rank = 1;
        tensor->shape[0] = cast->row_lengths[0];
    }
    tc_tensor *added = tc_program_add_tensor(program, tensor);
    for (size_t i = 0; i < cast->n_rows; i++) {
        const uint64_t row_bytes = cast->row_lengths[i] * tc_type_size(tensor->type);
        const uint64_t padded_bytes = tc_round_up(row_bytes + PAD_BYTES, 8);
        tc_program_add_block(program, added,
                             (tc_block){.n_elems = cast->row_lengths[i],
                                        .align = 8,
                                        .skew = skew,
                                        .has_chosen_skew = true,
                                        .guard_before = i == 0 ? PAD_BYTES + skew : 0,
                                        .guard_after = (uint32_t)(padded_bytes - row_bytes)});
    }
    return added;
}

static void set_optional(tc_field *field, const char *name, tc_type type, uint64_t bits)
{
    *field = TC_VALUE_FIELD(name, type, bits);
    field->is_optional = true;
}

static void add_vertex(tc_program *program, const cast_case *cast, const tc_kernel *kernel,
                       tc_tensor *src, tc_tensor *dst)
{
    const tc_conversion how = cast->how;
    const bool has_quarter = how.from == TC_QUARTER || how.to == TC_QUARTER;
    const uint32_t n_workers = program->device->n_workers;
    tc_field fields[8];
    fields[0] = tc_field_of_tensor(src, program->arena);
    fields[1] = tc_field_of_tensor(dst, program->arena);
    size_t n_fields = 2;
    /* Without the FP8 instructions, upstream counts from the end of a row's last word. */
    const bool reads_words = cast->vertex == TC_CAST_1D && how.from == TC_QUARTER &&
                             how.to == TC_HALF && !program->device->has_fp8_instructions;
    fields[0].overread_bytes = OVERREAD_BYTES + (reads_words ? (uint32_t)(-src->n_elems % 4) : 0);
    if (cast->vertex != TC_CAST_2D)
        fields[n_fields++] = TC_VALUE_FIELD("numElems", TC_UINT, dst->n_elems);
    set_optional(&fields[n_fields++], "from", TC_UCHAR, how.from);
    set_optional(&fields[n_fields++], "to", TC_UCHAR, how.to);
    set_optional(&fields[n_fields++], "fromMetadata", TC_UCHAR, how.from_metadata);
    set_optional(&fields[n_fields++], "toMetadata", TC_UCHAR, how.to_metadata);
    if (cast->vertex != TC_CAST_2D)
        set_optional(&fields[n_fields++], "grain", TC_UINT,
                     has_quarter && program->device->has_fp8_instructions ? 8 : 4);

    const tc_vertex vertex = {
        .kernel = kernel,
        .n_workers = cast->vertex == TC_CAST_1D ? n_workers : 1,
        .cycles = tc_cast_cycles(cast->vertex, how, cast->row_lengths, cast->n_rows, n_workers),
        .n_fields = n_fields,
        .fields = fields};
    tc_program_add_vertex(program, tc_program_add_step(program, TC_STEP_COMPUTE, "cast"), &vertex);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    static const tc_kernel *const built_in[] = {&single_worker_kernel, &multi_worker_kernel,
                                                &rows_kernel};
    cast_case *cast = TC_NEW(program->arena, cast_case, 1);
    if (!cast)
        return tc_fail_memory(err);
    const tc_conversion how = tc_cast_conversion(c);
    const tc_fill fill = fill_of(c, how, piece);
    *cast = (cast_case){.vertex = (tc_cast_vertex)c->values[VERTEX].number, .how = how};
    program->context = cast;
    if (fill.kind == TC_FILL_EDGES) {
        cast->edges = TC_NEW(program->arena, uint64_t, TC_CAST_EDGES_MAX);
        if (!cast->edges)
            return tc_fail_memory(err);
        cast->n_edges = tc_cast_edges(how, cast->edges);
    }
    const tc_kernel *kernel = tc_case_uses_built_in_assembly(c)
                                  ? tc_cast_assembly_kernel(c, err)
                                  : tc_case_kernel(c, built_in[cast->vertex], err);
    if (!kernel || !set_rows(cast, c, program->arena, err))
        return false;

    const uint32_t src_skew = (uint32_t)c->values[PAD].number & -tc_type_size(how.from);
    const uint32_t dst_skew = src_skew & -tc_type_size(how.to);
    const uint64_t whole_elems = count_pieces(c) > 1 ? tc_cast_count_bit_patterns(c) : 0;
    tc_tensor *src = add_tensor(program, cast,
                                &(tc_tensor){.name = "src",
                                             .type = how.from,
                                             .metadata = how.from_metadata,
                                             .role = TC_ROLE_IN,
                                             .piece_start = piece * PIECE_ELEMS,
                                             .whole_elems = whole_elems,
                                             .generate = cast->edges ? generate_edges : NULL,
                                             .fill = fill,
                                             .context = cast},
                                src_skew);
    tc_tensor *dst = add_tensor(program, cast,
                                &(tc_tensor){.name = "dst",
                                             .type = how.to,
                                             .metadata = how.to_metadata,
                                             .role = TC_ROLE_OUT,
                                             .made_from = src,
                                             .piece_start = piece * PIECE_ELEMS,
                                             .whole_elems = whole_elems},
                                dst_skew);
    if (program->arena->failed)
        return tc_fail_memory(err);
    tc_program_keep_apart(program, src, dst);
    add_vertex(program, cast, kernel, src, dst);
    return true;
}

static void accept_either_neighbour(tc_program *program, const tc_tensor *src, tc_tensor *dst)
{
    const cast_case *cast = program->context;
    uint8_t *others = TC_NEW(program->arena, uint8_t, tc_tensor_bytes(dst));
    if (others)
        tc_cast_farther_neighbours(others, src->initial, src->n_elems, cast->how, program->fp_mode);
    dst->alternatives = others;
}

static bool reference(const tc_case *c, tc_program *program, tc_error *why)
{
    const cast_case *cast = program->context;
    const tc_tensor *src = tc_program_find_tensor(program, "src");
    tc_tensor *dst = tc_program_find_tensor(program, "dst");
    void *expected = tc_tensor_expect(dst, program->arena);
    if (!expected)
        return tc_fail_memory(why);
    uint32_t choices =
        tc_cast_reference(expected, src->initial, src->n_elems, cast->how, program->fp_mode);
    if (program->rounds_stochastically && (dst->type == TC_HALF || dst->type == TC_QUARTER))
        accept_either_neighbour(program, src, dst);
    for (size_t i = 0; i < cast->n_rows; i++)
        if (cast->row_lengths[i] == 0)
            choices |= TC_CAST_CHOICE(TC_CAST_NO_ELEMENTS);
    if (c->common[TC_COMMON_NANOO].is_explicit)
        choices &= ~TC_CAST_CHOICE(TC_CAST_OVERFLOW);
    if (!program->traps)
        choices &= ~(TC_CAST_CHOICE(TC_CAST_NAN_TO_BOOL) | TC_CAST_CHOICE(TC_CAST_QUARTER_NAN));
    tc_cast_note_choices(choices, program->findings);
    tc_cast_note_unused_keys(c, program->findings);
    return !program->arena->failed || tc_fail_memory(why);
}

static const tc_codelet cast_codelet = {
    .name = "cast",
    .help = "converts each element of src to another type",
    .params = tc_cast_params,
    .n_params = N_PARAMS,
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .has_exhaustive_fill = true,
    .check = tc_cast_check,
    .has_assembly = tc_cast_has_assembly,
    .count_pieces = count_pieces,
    .build = build,
    .reference = reference,
};

const tc_codelet *const tc_family_cast[] = {&cast_codelet, NULL};

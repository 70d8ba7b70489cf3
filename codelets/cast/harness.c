/* From a cast's parameters to its two tensors and one vertex, laid out as upstream's
 * CastCodeletsTest lays them out. */
#include "codelets/cast/cast.h"

#include "engine/codelet/case.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

enum {
    PAD_BYTES = 48,      /* the least that follows a row */
    OVERREAD_BYTES = 24, /* how far upstream lets a vertex load past a row of src */
    PIECE_ELEMS = 8192,  /* of an exhaustive fill: fits any tile, and the host's L2 cache */
    CAST_1D_MAX_ELEMS = 98298,
    ROW_MAX_ELEMS = 262140,
    MAX_ROWS = 65535,
};

enum { VERTEX, FROM, TO, SIZE, PAD, FROM_FORMAT, FROM_SCALE, TO_FORMAT, TO_SCALE, N_PARAMS };

static const char *const vertex_names[] = {"Cast1DSingleWorker", "Cast1D", "Cast2D", NULL};
static const char *const format_names[] = {"F143", "F152", NULL};

#define FORMAT_PARAM(name_, help_)                                                             \
    {                                                                                          \
        .name = (name_), .shorthand = "fp8-format", .kind = TC_PARAM_WORD, .fallback = "F143", \
        .words = format_names, .help = (help_)                                                 \
    }
#define SCALE_PARAM(name_, help_)                                                         \
    {                                                                                     \
        .name = (name_), .shorthand = "fp8-scale", .kind = TC_PARAM_INT, .fallback = "0", \
        .min = -32, .max = 31, .help = (help_)                                            \
    }

static const tc_param params[N_PARAMS] = {
    [VERTEX] = {.name = "vertex",
                .kind = TC_PARAM_WORD,
                .fallback = "all",
                .words = vertex_names,
                .help = "the vertex to run"},
    [FROM] = {.name = "from",
              .alias = "data-type",
              .kind = TC_PARAM_TYPE,
              .fallback = "all",
              .help = "the type of src"},
    [TO] = {.name = "to",
            .alias = "cast",
            .kind = TC_PARAM_TYPE,
            .fallback = "all",
            .help = "the type of dst"},
    [SIZE] = {.name = "size",
              .kind = TC_PARAM_SIZE,
              .help = "N, RxC or [rows]; 1D vertices take RxC as one row, and the first of [rows]. "
                      "Default: the data's, every edge, or [25, 12, 21]"},
    [PAD] = {.name = "pad",
             .alias = "align-start",
             .kind = TC_PARAM_INT,
             .fallback = "0",
             .max = 7,
             .help = "bytes from an 8-byte boundary to each row, rounded down to whole elements"},
    [FROM_FORMAT] = FORMAT_PARAM("from-format", "the format of a quarter src"),
    [FROM_SCALE] = SCALE_PARAM("from-scale", "a quarter src stands for its value times 2^scale"),
    [TO_FORMAT] = FORMAT_PARAM("to-format", "the format of a quarter dst"),
    [TO_SCALE] = SCALE_PARAM("to-scale", "a quarter dst stands for its value times 2^scale"),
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

static uint8_t metadata_of(const tc_case *c, int type, int format, int scale)
{
    if (c->values[type].number != TC_QUARTER)
        return 0;
    return TC_METADATA(c->values[format].number == 0 ? TC_F143 : TC_F152, c->values[scale].number);
}

static tc_conversion conversion_of(const tc_case *c)
{
    return (tc_conversion){(uint8_t)c->values[FROM].number, (uint8_t)c->values[TO].number,
                           metadata_of(c, FROM, FROM_FORMAT, FROM_SCALE),
                           metadata_of(c, TO, TO_FORMAT, TO_SCALE)};
}

static bool is_exhaustive(const tc_case *c)
{
    return tc_case_fill(c).kind == TC_FILL_EXHAUSTIVE;
}

static uint64_t count_bit_patterns(const tc_case *c)
{
    return UINT64_C(1) << 8 * TC_MIN(tc_type_size((tc_type)c->values[FROM].number), 4);
}

static uint64_t count_pieces(const tc_case *c)
{
    return is_exhaustive(c) ? tc_ceil_div(count_bit_patterns(c), PIECE_ELEMS) : 1;
}

static bool check_row_count(uint64_t n_rows, tc_loc at, tc_error *err)
{
    return n_rows <= MAX_ROWS ||
           tc_fail(err, at, "Cast2D takes at most %d rows, not %" PRIu64, MAX_ROWS, n_rows);
}

/* A row that no tile holds is left to fail with `out-of-memory`, which says more. */
static bool check_row_length(const tc_case *c, uint64_t n_elems, tc_loc at, tc_error *err)
{
    const tc_cast_vertex vertex = (tc_cast_vertex)c->values[VERTEX].number;
    const tc_device *device = tc_case_device(c);
    const uint32_t pair_bytes =
        tc_type_size((tc_type)c->values[FROM].number) + tc_type_size((tc_type)c->values[TO].number);
    const unsigned most = vertex == TC_CAST_1D ? CAST_1D_MAX_ELEMS : ROW_MAX_ELEMS;
    return n_elems <= most ||
           n_elems > (device->end_address - device->first_address) / pair_bytes ||
           tc_fail(err, at, "%s takes at most %u elements%s, not %" PRIu64, vertex_names[vertex],
                   most, vertex == TC_CAST_2D ? " in a row" : "", n_elems);
}

static bool check_size(const tc_case *c, const tc_value *size, tc_error *err)
{
    const tc_cast_vertex vertex = (tc_cast_vertex)c->values[VERTEX].number;
    if (size->is_grid) {
        const uint64_t n_rows = (uint64_t)size->list[0], length = (uint64_t)size->list[1];
        if (vertex != TC_CAST_2D)
            return check_row_length(c, n_rows * length, size->at, err);
        return check_row_count(n_rows, size->at, err) && check_row_length(c, length, size->at, err);
    }
    const size_t n_rows = vertex == TC_CAST_2D ? size->n_list : TC_MIN(size->n_list, 1);
    for (size_t i = 0; i < n_rows; i++)
        if (!check_row_length(c, (uint64_t)size->list[i], size->at, err))
            return false;
    return check_row_count(n_rows, size->at, err);
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    const tc_type from = (tc_type)c->values[FROM].number, to = (tc_type)c->values[TO].number;
    if (!tc_cast_is_defined(from, to)) {
        tc_fail(err, c->values[TO].at, "no cast vertex converts %s to %s", tc_types[from].name,
                tc_types[to].name);
        return TC_CASE_UNDEFINED;
    }
    const tc_device *device = tc_case_device(c);
    if ((from == TC_QUARTER || to == TC_QUARTER) && !device->has_quarter) {
        tc_fail(err, c->values[from == TC_QUARTER ? FROM : TO].at,
                "%s has no quarter type; use ipu2 or ipu21", device->name);
        return TC_CASE_UNDEFINED;
    }
    const tc_data *input = tc_case_input(c, "src");
    if (is_exhaustive(c) && input) {
        tc_fail(err, input->at, "`fill: exhaustive` makes src itself; remove it or the input");
        return TC_CASE_ERROR;
    }
    const tc_value *size = &c->values[SIZE];
    return !size->is_set || check_size(c, size, err) ? TC_CASE_OK : TC_CASE_ERROR;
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
    if (is_exhaustive(c))
        is_set = set_equal_rows(cast, 1, TC_MIN(count_bit_patterns(c), PIECE_ELEMS), arena);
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
        if (!check_row_length(c, cast->row_lengths[i], data->at, err))
            return false;
    return !data || check_row_count(cast->n_rows, data->at, err);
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
static tc_tensor *add_tensor(tc_program *program, const cast_case *cast, tc_tensor tensor,
                             uint32_t skew)
{
    if (cast->vertex == TC_CAST_2D) {
        tensor.has_rows = true;
        tensor.n_rows = cast->n_rows;
        tensor.row_lengths = cast->row_lengths;
    } else {
        tensor.rank = 1;
        tensor.shape[0] = cast->row_lengths[0];
    }
    tc_tensor *added = tc_program_add_tensor(program, &tensor);
    for (size_t i = 0; i < cast->n_rows; i++) {
        const uint64_t row_bytes = cast->row_lengths[i] * tc_type_size(tensor.type);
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

static tc_field operand_field(tc_tensor *tensor, tc_arena *arena)
{
    tc_field field = {.name = tensor->name, .kind = TC_FIELD_POINTER, .role = tensor->role};
    if (!tensor->has_rows) {
        field.span = tc_span_block(tensor, 0);
        return field;
    }
    tc_span *rows = TC_NEW(arena, tc_span, tensor->n_blocks);
    for (size_t i = 0; rows && i < tensor->n_blocks; i++)
        rows[field.n_rows++] = tc_span_block(tensor, i);
    field.kind = TC_FIELD_ROWS;
    field.rows = rows;
    return field;
}

static tc_field optional_field(const char *name, tc_type type, uint64_t bits)
{
    tc_field field = TC_VALUE_FIELD(name, type, bits);
    field.is_optional = true;
    return field;
}

static void add_vertex(tc_program *program, const cast_case *cast, const tc_kernel *kernel,
                       tc_tensor *src, tc_tensor *dst)
{
    const tc_conversion how = cast->how;
    const bool has_quarter = how.from == TC_QUARTER || how.to == TC_QUARTER;
    const uint32_t n_workers = program->device->n_workers;
    tc_field fields[8] = {operand_field(src, program->arena), operand_field(dst, program->arena)};
    size_t n_fields = 2;
    fields[0].overread_bytes = OVERREAD_BYTES;
    if (cast->vertex != TC_CAST_2D)
        fields[n_fields++] = TC_VALUE_FIELD("numElems", TC_UINT, dst->n_elems);
    fields[n_fields++] = optional_field("from", TC_UCHAR, how.from);
    fields[n_fields++] = optional_field("to", TC_UCHAR, how.to);
    fields[n_fields++] = optional_field("fromMetadata", TC_UCHAR, how.from_metadata);
    fields[n_fields++] = optional_field("toMetadata", TC_UCHAR, how.to_metadata);
    if (cast->vertex != TC_CAST_2D)
        fields[n_fields++] = optional_field(
            "grain", TC_UINT, has_quarter && program->device->has_fp8_instructions ? 8 : 4);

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
    const tc_conversion how = conversion_of(c);
    const tc_fill fill = fill_of(c, how, piece);
    *cast = (cast_case){.vertex = (tc_cast_vertex)c->values[VERTEX].number, .how = how};
    program->context = cast;
    if (fill.kind == TC_FILL_EDGES) {
        cast->edges = TC_NEW(program->arena, uint64_t, TC_CAST_EDGES_MAX);
        if (!cast->edges)
            return tc_fail_memory(err);
        cast->n_edges = tc_cast_edges(how, cast->edges);
    }
    const tc_kernel *kernel = tc_case_kernel(c, built_in[cast->vertex], err);
    if (!kernel || !set_rows(cast, c, program->arena, err))
        return false;

    const uint32_t src_skew = (uint32_t)c->values[PAD].number & -tc_type_size(how.from);
    const uint32_t dst_skew = src_skew & -tc_type_size(how.to);
    const uint64_t whole_elems = count_pieces(c) > 1 ? count_bit_patterns(c) : 0;
    tc_tensor *src = add_tensor(program, cast,
                                (tc_tensor){.name = "src",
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
                                (tc_tensor){.name = "dst",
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

static void note_unused_keys(const tc_case *c, tc_findings *findings)
{
    const tc_value *values = c->values, *size = &values[SIZE];
    if (is_exhaustive(c) && size->is_set)
        tc_findings_add(findings, TC_NOTE,
                        "`size` is not used: `fill: exhaustive` runs all %" PRIu64 " bit patterns",
                        count_bit_patterns(c));
    else if (size->n_list > 1 && !size->is_grid && values[VERTEX].number != TC_CAST_2D &&
             !strstr(c->id, "vertex=")) /* on an axis, the rows are for its Cast2D */
        tc_findings_add(findings, TC_NOTE,
                        "a 1D vertex takes only the first of the rows in `size`; for several "
                        "sizes, put `size` under `matrix`");
    const bool is_from_quarter = values[FROM].number == TC_QUARTER;
    if (is_from_quarter == (values[TO].number == TC_QUARTER))
        return;
    for (int i = 0; i < 2; i++) {
        const int used = (is_from_quarter ? FROM_FORMAT : TO_FORMAT) + i;
        const int unused = (is_from_quarter ? TO_FORMAT : FROM_FORMAT) + i;
        if (values[unused].is_given && !values[used].is_given)
            tc_findings_add(findings, TC_NOTE,
                            "`%s` is not used, as that side is no quarter; `%s` would be",
                            params[unused].name, params[used].name);
    }
}

static void reference(const tc_case *c, tc_program *program)
{
    const cast_case *cast = program->context;
    const tc_tensor *src = tc_program_find_tensor(program, "src");
    void *expected = tc_tensor_expect(tc_program_find_tensor(program, "dst"), program->arena);
    if (!expected)
        return;
    uint32_t choices =
        tc_cast_reference(expected, src->initial, src->n_elems, cast->how, program->fp_mode);
    for (size_t i = 0; i < cast->n_rows; i++)
        if (cast->row_lengths[i] == 0)
            choices |= TC_CAST_CHOICE(TC_CAST_NO_ELEMENTS);
    if (c->common[TC_COMMON_NANOO].is_given)
        choices &= ~TC_CAST_CHOICE(TC_CAST_OVERFLOW);
    if (!program->traps)
        choices &= ~TC_CAST_CHOICE(TC_CAST_QUIET_NAN);
    tc_cast_note_choices(choices, program->findings);
    note_unused_keys(c, program->findings);
}

static const tc_codelet cast_codelet = {
    .name = "cast",
    .help = "converts each element of src to another type",
    .params = params,
    .n_params = N_PARAMS,
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .has_exhaustive_fill = true,
    .check = check,
    .count_pieces = count_pieces,
    .build = build,
    .reference = reference,
};

const tc_codelet *const tc_family_cast[] = {&cast_codelet, NULL};

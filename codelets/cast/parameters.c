/* Holds the cast's parameter table, and each vertex's limits on sizes. */
#include "codelets/cast/parameters.h"

#include <inttypes.h>

enum { CAST_1D_MAX_ELEMS = 98298, ROW_MAX_ELEMS = 262140, MAX_ROWS = 65535 };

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

const tc_param tc_cast_params[N_PARAMS] = {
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
    [FLOAT_QUARTER] = {.name = "float-quarter",
                       .kind = TC_PARAM_BOOL,
                       .flags = TC_PARAM_UNHASHED | TC_PARAM_NEWER,
                       .fallback = "false",
                       .help = "adds float to quarter and quarter to float to the 115 pairs"},
};

static uint8_t metadata_of(const tc_case *c, int type, int format, int scale)
{
    if (c->values[type].number != TC_QUARTER)
        return 0;
    return TC_METADATA(c->values[format].number == 0 ? TC_F143 : TC_F152, c->values[scale].number);
}

tc_conversion tc_cast_conversion(const tc_case *c)
{
    return (tc_conversion){(uint8_t)c->values[FROM].number, (uint8_t)c->values[TO].number,
                           metadata_of(c, FROM, FROM_FORMAT, FROM_SCALE),
                           metadata_of(c, TO, TO_FORMAT, TO_SCALE)};
}

bool tc_cast_is_exhaustive(const tc_case *c)
{
    return tc_case_fill(c).kind == TC_FILL_EXHAUSTIVE;
}

uint64_t tc_cast_count_bit_patterns(const tc_case *c)
{
    return UINT64_C(1) << 8 * TC_MIN(tc_type_size((tc_type)c->values[FROM].number), 4);
}

bool tc_cast_check_row_count(uint64_t n_rows, tc_loc at, tc_error *err)
{
    return n_rows <= MAX_ROWS ||
           tc_fail(err, at, "Cast2D takes at most %d rows, not %" PRIu64, MAX_ROWS, n_rows);
}

/* A row that no tile holds is left to fail with `out-of-memory`, which says more. */
bool tc_cast_check_row_length(const tc_case *c, uint64_t n_elems, tc_loc at, tc_error *err)
{
    const tc_cast_vertex vertex = (tc_cast_vertex)c->values[VERTEX].number;
    const unsigned most = vertex == TC_CAST_1D ? CAST_1D_MAX_ELEMS : ROW_MAX_ELEMS;
    if (n_elems <= most)
        return true;
    const tc_device *device = tc_case_device(c);
    const uint32_t pair_bytes =
        tc_type_size((tc_type)c->values[FROM].number) + tc_type_size((tc_type)c->values[TO].number);
    return n_elems > (device->end_address - device->first_address) / pair_bytes ||
           tc_fail(err, at, "%s takes at most %u elements%s, not %" PRIu64, vertex_names[vertex],
                   most, vertex == TC_CAST_2D ? " in a row" : "", n_elems);
}

static bool check_size(const tc_case *c, const tc_value *size, tc_error *err)
{
    const tc_cast_vertex vertex = (tc_cast_vertex)c->values[VERTEX].number;
    if (size->is_grid) {
        const uint64_t n_rows = (uint64_t)size->list[0], length = (uint64_t)size->list[1];
        if (vertex != TC_CAST_2D)
            return tc_cast_check_row_length(c, n_rows * length, size->at, err);
        return tc_cast_check_row_count(n_rows, size->at, err) &&
               tc_cast_check_row_length(c, length, size->at, err);
    }
    const size_t n_rows = vertex == TC_CAST_2D ? size->n_list : TC_MIN(size->n_list, 1);
    for (size_t i = 0; i < n_rows; i++)
        if (!tc_cast_check_row_length(c, (uint64_t)size->list[i], size->at, err))
            return false;
    return tc_cast_check_row_count(n_rows, size->at, err);
}

tc_case_state tc_cast_check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    const tc_type from = (tc_type)c->values[FROM].number, to = (tc_type)c->values[TO].number;
    const bool is_extra =
        (from == TC_FLOAT && to == TC_QUARTER) || (from == TC_QUARTER && to == TC_FLOAT);
    if (is_extra && !c->values[FLOAT_QUARTER].number) {
        tc_fail(err, c->values[TO].at,
                "no cast vertex converts %s to %s unless the test has 'float-quarter: true'",
                tc_types[from].name, tc_types[to].name);
        return TC_CASE_UNDEFINED;
    }
    if (!is_extra && !tc_cast_is_defined(from, to)) {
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
    if (tc_cast_is_exhaustive(c) && input) {
        tc_fail(err, input->at, "`fill: exhaustive` makes src itself; remove it or the input");
        return TC_CASE_ERROR;
    }
    const tc_value *size = &c->values[SIZE];
    return !size->is_set || check_size(c, size, err) ? TC_CASE_OK : TC_CASE_ERROR;
}

void tc_cast_note_unused_keys(const tc_case *c, tc_findings *findings)
{
    const tc_value *values = c->values, *size = &values[SIZE];
    if (tc_cast_is_exhaustive(c) && size->is_set)
        tc_findings_add(findings, TC_NOTE,
                        "`size` is not used: `fill: exhaustive` runs all %" PRIu64 " bit patterns",
                        tc_cast_count_bit_patterns(c));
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
        if (values[unused].is_explicit && !values[used].is_explicit)
            tc_findings_add(findings, TC_NOTE,
                            "`%s` is not used, as that side is no quarter; `%s` would be",
                            tc_cast_params[unused].name, tc_cast_params[used].name);
    }
}

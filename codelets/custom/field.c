/* Turns one entry of `fields` into a tensor or a value of the state. */
#include "codelets/custom/field.h"

#include "codelets/custom/layout_key.h"

#include <inttypes.h>

enum { ALIGN_MAX = 32768, ROWS_MAX = 65536 };

static const char *const formats[] = {"F143", "F152", NULL};
static const char *const fills[] = {"random", "iota", "edges", NULL};

const tc_param tc_field_keys[TC_FIELD_KEY_COUNT] = {
    [TC_KEY_NAME] = {.name = "name",
                     .kind = TC_PARAM_TEXT,
                     .flags = TC_PARAM_REQUIRED,
                     .help = "names it in findings, `inputs` and `expect`"},
    [TC_KEY_TYPE] = {.name = "type", .kind = TC_PARAM_TYPE, .help = "the element type"},
    [TC_KEY_FORMAT] = {.name = "format",
                       .kind = TC_PARAM_WORD,
                       .words = formats,
                       .fallback = "F143",
                       .help = "a quarter's format"},
    [TC_KEY_SCALE] = {.name = "scale",
                      .kind = TC_PARAM_INT,
                      .min = -32,
                      .max = 31,
                      .fallback = "0",
                      .help = "a quarter's scale"},
    [TC_KEY_VALUE] =
        {.name = "value",
         .kind = TC_PARAM_NODE,
         .help = "makes it vertex state: a value, a list of them, or a mapping for a struct"},
    [TC_KEY_LAYOUT] = {.name = "layout",
                       .kind = TC_PARAM_NODE,
                       .words = tc_layout_names,
                       .help = "how assembly finds it. The default is one-ptr; for `rows` it is "
                               "the pair [span, span], as [OUTER, INNER]"},
    [TC_KEY_ROLE] = {.name = "role",
                     .kind = TC_PARAM_WORD,
                     .words = tc_role_names,
                     .help = "makes it a tensor"},
    [TC_KEY_SHAPE] = {.name = "shape",
                      .kind = TC_PARAM_INTS,
                      .help = "a length or a list of extents; default: the data's"},
    [TC_KEY_ROWS] = {.name = "rows",
                     .kind = TC_PARAM_SIZE,
                     .help = "instead of `shape`, separately guarded rows: their lengths, or RxC"},
    [TC_KEY_ALIGN] = {.name = "align",
                      .kind = TC_PARAM_INT,
                      .min = 1,
                      .max = ALIGN_MAX,
                      .help = "bytes of alignment; it gets no more. Default: one element"},
    [TC_KEY_INTERLEAVED] = {.name = "interleaved",
                            .kind = TC_PARAM_BOOL,
                            .fallback = "false",
                            .help = "place it in interleaved memory"},
    [TC_KEY_OVERREAD] = {.name = "overread",
                         .kind = TC_PARAM_INT,
                         .max = ALIGN_MAX,
                         .fallback = "0",
                         .help = "bytes past its end that the kernel may load"},
    [TC_KEY_FILL] = {.name = "fill",
                     .kind = TC_PARAM_WORD,
                     .words = fills,
                     .help = "how its values are generated; default: the test's"},
    [TC_KEY_RANGE] = {.name = "range",
                      .kind = TC_PARAM_NODE,
                      .help = "[LO, HI], both included, for generated values"},
    [TC_KEY_SORTED] = {.name = "sorted",
                       .kind = TC_PARAM_BOOL,
                       .fallback = "false",
                       .help = "generated values ascend"},
    [TC_KEY_TOLERANCE] = {.name = "tolerance",
                          .kind = TC_PARAM_NODE,
                          .keys = tc_tolerance_keys,
                          .n_keys = TC_TOLERANCE_KEY_COUNT,
                          .help = "overrides the test's"},
};

uint8_t tc_custom_metadata(const tc_value keys[TC_FIELD_KEY_COUNT])
{
    return TC_METADATA(keys[TC_KEY_FORMAT].number ? TC_F152 : TC_F143, keys[TC_KEY_SCALE].number);
}

/* Other types ignore these keys, so that one test can try quarter among them. */
static uint8_t metadata_of(const tc_value *keys)
{
    return keys[TC_KEY_TYPE].number == TC_QUARTER ? tc_custom_metadata(keys) : 0;
}

/* The keys first .. last mean nothing on this field. */
static bool refuse_keys(const tc_value *keys, size_t first, size_t last, const char *why,
                        tc_error *err)
{
    for (size_t key = first; key <= last; key++)
        if (keys[key].is_explicit)
            return tc_fail(err, keys[key].at,
                           "field '%.80s' %s, so it takes no '%s'; remove one of them",
                           keys[TC_KEY_NAME].text, why, tc_field_keys[key].name);
    return true;
}

bool tc_custom_check_state_keys(const tc_value keys[TC_FIELD_KEY_COUNT], tc_error *err)
{
    return refuse_keys(keys, TC_KEY_ROLE, TC_KEY_TOLERANCE, "has a 'value', which makes it state",
                       err);
}

static bool make_state(const tc_value *keys, tc_arena *arena, tc_field *field, tc_error *err)
{
    const tc_node *node = keys[TC_KEY_VALUE].node;
    if (!tc_custom_check_state_keys(keys, err))
        return false;
    const bool is_list = node->kind == TC_NODE_LIST;
    field->kind = is_list ? TC_FIELD_VALUES : TC_FIELD_VALUE;
    field->n_values = is_list ? node->n_items : 1;
    void *values = tc_arena_array(arena, field->n_values, tc_type_size(field->type));
    if (!values)
        return tc_fail_memory(err);
    field->values = values;
    field->metadata = metadata_of(keys);
    for (size_t i = 0; i < field->n_values; i++) {
        const tc_node *item = is_list ? node->items[i] : node;
        if (item->kind != TC_NODE_SCALAR)
            return tc_fail(err, item->at,
                           "'value' is one value, or a flat list of them, unless the field has the "
                           "name of a struct or an array in C or C++");
        if (!tc_data_encode_scalar(item, field->type, metadata_of(keys), &field->bits, err))
            return false;
        tc_element_set(field->type, values, i, field->bits);
    }
    return true;
}

static bool read_rows(const tc_value *rows, tc_arena *arena, tc_tensor *tensor, tc_error *err)
{
    tensor->has_rows = true;
    tensor->n_rows = rows->is_grid ? (size_t)rows->list[0] : rows->n_list;
    if (tensor->n_rows > ROWS_MAX)
        return tc_fail(err, rows->at, "%zu rows are more than the limit of %d", tensor->n_rows,
                       ROWS_MAX);
    uint64_t *lengths = TC_NEW(arena, uint64_t, tensor->n_rows);
    if (!lengths)
        return tc_fail_memory(err);
    for (size_t i = 0; i < tensor->n_rows; i++)
        lengths[i] = (uint64_t)rows->list[rows->is_grid ? 1 : i];
    tensor->row_lengths = lengths;
    return true;
}

static bool read_extents(const tc_case *c, const tc_value *keys, tc_arena *arena, tc_tensor *tensor,
                         tc_error *err)
{
    const tc_value *shape = &keys[TC_KEY_SHAPE];
    if (keys[TC_KEY_ROWS].is_set)
        return refuse_keys(keys, TC_KEY_SHAPE, TC_KEY_SHAPE, "has 'rows'", err) &&
               read_rows(&keys[TC_KEY_ROWS], arena, tensor, err);
    if (shape->n_list > TC_RANK_MAX)
        return tc_fail(err, shape->at, "'shape' has %zu extents; the limit is %d", shape->n_list,
                       TC_RANK_MAX);
    tensor->rank = (uint32_t)shape->n_list;
    for (size_t i = 0; i < shape->n_list; i++)
        tensor->shape[i] = (uint64_t)shape->list[i];
    if (shape->is_set)
        return true;
    const tc_data *data = tc_case_input(c, tensor->name);
    if (!data && !(data = tc_case_expected(c, tensor->name)))
        return tc_fail(err, keys[TC_KEY_NAME].at,
                       "field '%.80s' needs 'shape' or 'rows', or data under 'inputs' or 'expect'",
                       tensor->name);
    tensor->rank = data->rank;
    memcpy(tensor->shape, data->shape, sizeof tensor->shape);
    if (data->rank == 1 && data->n_rows) {
        tensor->has_rows = true;
        tensor->n_rows = data->n_rows;
        tensor->row_lengths = data->row_lengths;
    }
    return true;
}

static bool read_fill(const tc_case *c, const tc_value *keys, tc_arena *arena, tc_tensor *tensor,
                      tc_error *err)
{
    static const tc_param bound = {.name = "range", .kind = TC_PARAM_REAL};
    const tc_value *range = &keys[TC_KEY_RANGE];
    tensor->fill = tc_case_fill(c);
    if (keys[TC_KEY_FILL].is_set)
        tensor->fill.kind = (tc_fill_kind)keys[TC_KEY_FILL].number;
    tensor->fill.is_sorted = keys[TC_KEY_SORTED].number != 0;
    if (!range->is_set)
        return true;
    tc_value low, high;
    if (range->node->kind != TC_NODE_LIST || range->node->n_items != 2)
        return tc_fail(err, range->at, "'range' is a list of two numbers, such as [0, 9]");
    if (!tc_param_parse(&bound, range->node->items[0], arena, &low, err) ||
        !tc_param_parse(&bound, range->node->items[1], arena, &high, err))
        return false;
    tensor->fill.has_range = true;
    tensor->fill.low = low.real;
    tensor->fill.high = high.real;
    return tensor->n_elems == 0 ||
           (low.real <= high.real &&
            tc_fill_has_values(tensor->type, tensor->metadata, &tensor->fill)) ||
           tc_fail(err, range->at, "no %s lies from %s to %s; 'range' is [LO, HI]",
                   tc_types[tensor->type].name, low.text, high.text);
}

static bool connect(tc_tensor *tensor, tc_arena *arena, tc_field *field, tc_error *err)
{
    /* Loads past the end must meet guard bytes, not the next tensor. */
    for (size_t i = 0; i < tensor->n_blocks; i++)
        tensor->blocks[i].guard_after += (uint32_t)tc_round_up(field->overread_bytes, 8) *
                                         (field->overread_bytes > TC_GUARD_BYTES);
    tc_field whole = tc_field_of_tensor(tensor, arena);
    whole.type = field->type;
    whole.metadata = tensor->metadata;
    whole.overread_bytes = field->overread_bytes;
    *field = whole;
    return !arena->failed || tc_fail_memory(err);
}

static bool make_tensor(const tc_case *c, const tc_value *keys, tc_program *program,
                        tc_field *field, tc_error *err)
{
    const tc_value *align = &keys[TC_KEY_ALIGN], *tolerance = &keys[TC_KEY_TOLERANCE];
    tc_tensor tensor = {.name = field->name,
                        .type = field->type,
                        .metadata = metadata_of(keys),
                        .role = (tc_role)keys[TC_KEY_ROLE].number,
                        .is_interleaved = keys[TC_KEY_INTERLEAVED].number != 0};
    if (!keys[TC_KEY_ROLE].is_set)
        return tc_fail(
            err, keys[TC_KEY_NAME].at,
            "field '%.80s' needs 'role' (in, out or inout) to be a tensor, or 'value' to be state",
            field->name);
    if (align->number & (align->number - 1))
        return tc_fail(err, align->at, "'align' is %s; it must be a power of two, in bytes",
                       align->text);
    const char *scratch = tensor.role == TC_ROLE_SCRATCH
                              ? "is scratch, whose values are neither given nor judged"
                              : NULL;
    if ((!tc_role_has_input(tensor.role) &&
         !refuse_keys(keys, TC_KEY_FILL, TC_KEY_SORTED,
                      scratch ? scratch : "is an output, which starts poisoned", err)) ||
        (!tc_role_has_result(tensor.role) &&
         !refuse_keys(keys, TC_KEY_TOLERANCE, TC_KEY_TOLERANCE, scratch ? scratch : "is an input",
                      err)) ||
        (tolerance->is_set &&
         !tc_tolerance_parse(tolerance->node, program->arena, &tensor.tolerance, err)) ||
        !read_extents(c, keys, program->arena, &tensor, err))
        return false;
    tc_tensor *added = tc_program_add_local(program, &tensor, 0, (uint32_t)align->number);
    if (!added)
        return tc_fail_memory(err);
    field->overread_bytes = (uint32_t)keys[TC_KEY_OVERREAD].number;
    return read_fill(c, keys, program->arena, added, err) &&
           connect(added, program->arena, field, err);
}

bool tc_custom_field(const tc_case *c, const tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program,
                     tc_field *field, tc_error *err)
{
    const tc_value *type = &keys[TC_KEY_TYPE];
    *field = (tc_field){.name = keys[TC_KEY_NAME].text, .type = (tc_type)type->number};
    if (keys[TC_KEY_VALUE].is_set && keys[TC_KEY_VALUE].node->kind == TC_NODE_MAP)
        return tc_fail(err, keys[TC_KEY_VALUE].at,
                       "only a class, or a function of C or C++, can take a mapping as "
                       "its 'value'; give each number of '%.80s' a field of its own, with a 'type'",
                       field->name);
    if (!type->is_set)
        return tc_fail(err, keys[TC_KEY_NAME].at,
                       "field '%.80s' needs 'type', such as float or uint", field->name);
    return (keys[TC_KEY_VALUE].is_set ? make_state(keys, program->arena, field, err)
                                      : make_tensor(c, keys, program, field, err)) &&
           tc_custom_layout(&keys[TC_KEY_LAYOUT], &keys[TC_KEY_ALIGN], program->arena, field, err);
}

/* Flattens a tensor's nested values and finds their shape, or loads the file that a spec names. */
#include "engine/spec/tensor_data.h"

#include "engine/codelet/case.h"
#include "engine/compile/loader.h"
#include "engine/spec/limits.h"
#include "engine/spec/npy.h"

typedef struct {
    tc_data *data;
    const tc_node **scalars; /* NULL while counting */
    bool is_ragged;
} flattener;

static bool flatten(flattener *f, const tc_node *node, uint32_t depth, tc_error *err)
{
    tc_data *data = f->data;
    if (node->kind == TC_NODE_MAP)
        return tc_fail(err, node->at,
                       "expected a value or a list of values; {bits: ...} and {file: ...} stand "
                       "for a whole tensor");
    if ((node->kind == TC_NODE_SCALAR) != (depth == data->rank))
        return tc_fail(err, node->at,
                       "the data of '%s' mixes values and lists; nest every value equally deep",
                       data->tensor);
    if (node->kind == TC_NODE_SCALAR) {
        if (f->scalars)
            f->scalars[data->n_elems] = node;
        data->n_elems++;
        return true;
    }
    f->is_ragged |= node->n_items != data->shape[depth];
    if (f->is_ragged && data->rank > 2)
        return tc_fail(
            err, node->at,
            "this list is not as long as its neighbours; only a list of rows may be ragged");
    for (size_t i = 0; i < node->n_items; i++)
        if (!flatten(f, node->items[i], depth + 1, err))
            return false;
    return true;
}

/* `list` is NULL for a file, whose rows are all alike. */
static bool set_rows(const tc_node *list, tc_arena *arena, tc_data *data, tc_error *err)
{
    if (data->rank != 2)
        return true;
    if (data->shape[0] > TC_SPEC_NODES_MAX + data->n_elems)
        return tc_fail(err, data->at, "the data of '%s' has too many empty rows", data->tensor);
    uint64_t *lengths = TC_NEW(arena, uint64_t, data->shape[0]);
    if (!lengths)
        return tc_fail_memory(err);
    for (size_t row = 0; row < data->shape[0]; row++)
        lengths[row] = list ? list->items[row]->n_items : data->shape[1];
    data->n_rows = data->shape[0];
    data->row_lengths = lengths;
    return true;
}

static bool parse_values(const tc_node *node, tc_arena *arena, tc_data *data, tc_error *err)
{
    for (const tc_node *at = node; at && at->kind == TC_NODE_LIST;
         at = at->n_items ? at->items[0] : NULL) {
        if (data->rank == TC_RANK_MAX)
            return tc_fail(err, at->at, "the data has more than %d dimensions; write it flat",
                           TC_RANK_MAX);
        data->shape[data->rank++] = at->n_items;
    }
    flattener f = {.data = data};
    if (!flatten(&f, node, 0, err))
        return false;
    data->scalars = f.scalars = TC_NEW(arena, const tc_node *, data->n_elems);
    if (!f.scalars)
        return tc_fail_memory(err);
    data->n_elems = 0;
    if (!flatten(&f, node, 0, err) || !set_rows(node, arena, data, err))
        return false;
    if (f.is_ragged) {
        data->rank = 1;
        data->shape[0] = data->n_elems;
    }
    return true;
}

static bool parse_file(const tc_case *c, const tc_value *name, tc_arena *arena, tc_data *data,
                       tc_error *err)
{
    const char *path = tc_case_path(c, name->text, arena);
    if (!path)
        return tc_fail_memory(err);
    data->at = name->at;
    const tc_loaded_file *file = tc_loader_file(c->loader, path, TC_NPY_BYTES_MAX, name->at, err);
    return file &&
           tc_npy_parse(path, (const uint8_t *)file->bytes, file->size_bytes, arena, data, err) &&
           set_rows(NULL, arena, data, err);
}

bool tc_tensor_data_parse(const tc_case *c, const tc_node *name, const tc_node *node,
                          tc_arena *arena, tc_data *data, tc_error *err)
{
    *data = (tc_data){.tensor = name->text, .at = name->at};
    if (node->kind != TC_NODE_MAP)
        return parse_values(node, arena, data, err);
    const tc_node *bits = tc_node_get(node, "bits"), *file = tc_node_get(node, "file");
    if (node->n_items != 1 || (!bits && !file))
        return tc_fail(err, node->at,
                       "the data of '%s' must be a list of values, {bits: [...]} or {file: x.npy}",
                       name->text);
    data->is_bits = bits != NULL;
    if (bits)
        return parse_values(bits, arena, data, err);
    static const tc_param file_key = {.name = "file", .kind = TC_PARAM_TEXT, .help = "a .npy file"};
    tc_value path;
    return tc_param_parse(&file_key, file, arena, &path, err) &&
           parse_file(c, &path, arena, data, err);
}

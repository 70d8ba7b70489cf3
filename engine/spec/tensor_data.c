/* Flattens a tensor's nested values and finds their shape, or loads the file that a spec names. */
#include "engine/spec/tensor_data.h"

#include "engine/codelet/case.h"
#include "engine/compile/loader.h"
#include "engine/spec/limits.h"
#include "engine/spec/npy.h"
#include "engine/spec/npz.h"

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
    for (const tc_node *at = node; at->kind == TC_NODE_LIST; at = at->items[0]) {
        if (data->rank == TC_RANK_MAX)
            return tc_fail(err, at->at, "the data has more than %d dimensions; write it flat",
                           TC_RANK_MAX);
        data->shape[data->rank++] = at->n_items;
        if (!at->n_items)
            break;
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

enum { FILE_NAME, KEY };
static const tc_param file_keys[] = {
    [FILE_NAME] = {.name = "file", .kind = TC_PARAM_TEXT, .help = "a .npy or .npz file"},
    [KEY] = {.name = "key", .kind = TC_PARAM_TEXT, .help = "an array of the .npz file"},
};

static bool load_npy(const tc_case *c, const char *path, tc_arena *arena, tc_data *data,
                     tc_error *err)
{
    const tc_loaded_file *file = tc_loader_file(c->loader, path, TC_NPY_BYTES_MAX, data->at, err);
    return file &&
           tc_npy_parse(path, (const uint8_t *)file->bytes, file->size_bytes, arena, data, err);
}

static bool load_npz(const tc_case *c, const char *path, const tc_value *key, tc_arena *arena,
                     tc_data *data, tc_error *err)
{
    const tc_zip *zip = tc_loader_npz(c->loader, path, TC_NPY_BYTES_MAX, data->at, err);
    tc_zip_member *member = zip ? tc_npz_find(path, zip, key, data, arena, err) : NULL;
    return member && tc_npz_parse(path, zip, member, arena, data, err);
}

static bool parse_file(const tc_case *c, const tc_node *map, tc_arena *arena, tc_data *data,
                       tc_error *err)
{
    tc_value keys[TC_COUNT(file_keys)];
    if (!tc_params_parse_map(file_keys, TC_COUNT(file_keys), map, "data from a file", arena, keys,
                             err))
        return false;
    const char *path = tc_case_path(c, keys[FILE_NAME].text, arena);
    if (!path)
        return tc_fail_memory(err);
    data->at = keys[FILE_NAME].at;
    if (keys[KEY].is_set && !tc_npz_is_named(path))
        return tc_fail(err, keys[KEY].at,
                       "'key' chooses an array of a .npz file, and '%s' is none; remove it", path);
    return (tc_npz_is_named(path) ? load_npz(c, path, &keys[KEY], arena, data, err)
                                  : load_npy(c, path, arena, data, err)) &&
           set_rows(NULL, arena, data, err);
}

bool tc_tensor_data_parse(const tc_case *c, const tc_node *name, const tc_node *node,
                          tc_arena *arena, tc_data *data, tc_error *err)
{
    *data = (tc_data){.tensor = name->text, .at = name->at};
    if (node->kind != TC_NODE_MAP)
        return parse_values(node, arena, data, err);
    const tc_node *bits = tc_node_get(node, "bits");
    if (bits ? node->n_items != 1 : !tc_node_get(node, file_keys[FILE_NAME].name))
        return tc_fail(err, node->at,
                       "the data of '%s' must be a list of values, {bits: [...]} or {file: x.npy}",
                       name->text);
    data->is_bits = bits != NULL;
    return bits ? parse_values(bits, arena, data, err) : parse_file(c, node, arena, data, err);
}

static tc_data *add_item(tc_data_list *list, tc_arena *arena, tc_error *err)
{
    tc_data *items = tc_arena_grow(arena, list->items, list->n_items, sizeof *items);
    if (!items) {
        tc_fail_memory(err);
        return NULL;
    }
    list->items = items;
    return &items[list->n_items++];
}

/* Those that `map` gives by name are left out. */
static bool add_all_arrays(const tc_case *c, const tc_node *map, const tc_node *file,
                           tc_arena *arena, tc_data_list *list, tc_error *err)
{
    const char *path = tc_case_path(c, file->text, arena);
    if (!path)
        return tc_fail_memory(err);
    const tc_zip *zip = tc_loader_npz(c->loader, path, TC_NPY_BYTES_MAX, file->at, err);
    if (zip && !zip->n_members)
        return tc_fail(err, file->at, "'%s' has no arrays; save some in it, by name", path);
    for (size_t i = 0; zip && i < zip->n_members; i++) {
        const char *name = tc_npz_key(&zip->members[i], arena);
        if (!name)
            return tc_fail_memory(err);
        if (tc_node_get(map, name))
            continue;
        tc_data *data = add_item(list, arena, err);
        if (!data)
            return false;
        *data = (tc_data){.tensor = name, .at = file->at, .archive = path};
        if (!tc_npz_parse(path, zip, &zip->members[i], arena, data, err) ||
            !set_rows(NULL, arena, data, err))
            return false;
    }
    return zip != NULL;
}

bool tc_tensor_data_add(const tc_case *c, const tc_node *map, size_t index, tc_arena *arena,
                        tc_data_list *list, tc_error *err)
{
    const tc_node *name = map->keys[index], *node = map->items[index];
    if (strcmp(name->text, file_keys[FILE_NAME].name) == 0 && node->text &&
        tc_npz_is_named(node->text))
        return add_all_arrays(c, map, node, arena, list, err);
    tc_data *data = add_item(list, arena, err);
    return data && tc_tensor_data_parse(c, name, node, arena, data, err);
}

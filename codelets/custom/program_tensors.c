/* Gives each of a tensor's tiles one block, until no elements are left. */
#include "codelets/custom/program_tensors.h"

#include "codelets/custom/tensor_keys.h"
#include "engine/codelet/expression.h"

#include <inttypes.h>

enum { TENSORS_MAX = 256, WORD_BYTES = 4 };
/* Far more than any device holds, and small enough that no index overflows. */
#define ELEMS_MAX (UINT64_C(1) << 40)

static bool parse_keys(const tc_node *map, tc_arena *arena, tc_value *keys, tc_error *err)
{
    if (!tc_params_parse_map(tc_tensor_keys, TC_FIELD_KEY_COUNT, map, "a tensor", arena, keys, err))
        return false;
    const tc_value *name = &keys[TC_KEY_NAME];
    if (strpbrk(name->text, "[] \t\n"))
        return tc_fail(
            err, name->at,
            "a tensor's name cannot have brackets or spaces, since slices are written with "
            "it; give its extents under 'shape'");
    if (!keys[TC_KEY_ROLE].is_set || !keys[TC_KEY_TYPE].is_set)
        return tc_fail(
            err, name->at,
            "the tensor '%.80s' needs 'role' (in, out, inout or scratch) and 'type' (such as "
            "float)",
            name->text);
    return !keys[TC_KEY_TILE].is_set || !keys[TC_KEY_TILES].is_set ||
           tc_fail(err, keys[TC_KEY_TILES].at, "give '%.80s' either 'tile' or 'tiles', not both",
                   name->text);
}

bool tc_program_tensors_check(const tc_node *list, tc_arena *arena, tc_error *err)
{
    if (list->kind != TC_NODE_LIST || list->n_items == 0 || list->n_items > TENSORS_MAX)
        return tc_fail(
            err, list->at,
            "'tensors' is a list of 1 to %d mappings, such as [{name: x, role: in, type: "
            "float, shape: 400, tiles: 0..3}]",
            TENSORS_MAX);
    tc_value keys[TC_FIELD_KEY_COUNT];
    for (size_t i = 0; i < list->n_items; i++)
        if (!parse_keys(list->items[i], arena, keys, err))
            return false;
    return true;
}

typedef struct {
    uint32_t count;
    uint16_t tiles[TC_TILES_MAX];
    bool is_listed[TC_TILES_MAX];
} tile_list;

static bool list_range(const tc_case *c, const tc_node *node, tile_list *list, tc_error *err)
{
    int64_t low = 0, high = 0;
    if (node->text && strcasecmp(node->text, "all") == 0)
        high = tc_case_tiles(c) - 1;
    else if (node->text && !tc_expression_evaluate(node->text, &high))
        low = high;
    else if (!tc_expression_range(node->text, &low, &high) || high < low)
        return tc_fail(
            err, node->at,
            "'tiles' takes a range such as 0..3, with its smaller end first, or a list of "
            "tiles and ranges, or all");
    if (!tc_case_check_tile(c, low, node->at, err) || !tc_case_check_tile(c, high, node->at, err))
        return false;
    for (int64_t tile = low; tile <= high; tile++) {
        if (list->is_listed[tile])
            return tc_fail(err, node->at, "'tiles' has tile %" PRId64 " twice; list each once",
                           tile);
        list->is_listed[tile] = true;
        list->tiles[list->count++] = (uint16_t)tile;
    }
    return true;
}

static bool list_tiles(const tc_case *c, const tc_value *keys, tile_list *list, tc_error *err)
{
    const tc_node *node = keys[TC_KEY_TILES].node;
    if (!node) {
        list->tiles[list->count++] = (uint16_t)keys[TC_KEY_TILE].number;
        return tc_case_check_tile(c, keys[TC_KEY_TILE].number, keys[TC_KEY_TILE].at, err);
    }
    int64_t lone;
    if (node->text && !tc_expression_evaluate(node->text, &lone))
        return tc_fail(err, node->at,
                       "'tiles' lists tiles rather than counting them; write 0..%" PRId64
                       " for that many, or 'tile: %" PRId64 "' for that one",
                       lone - (lone > 0), lone);
    if (node->kind != TC_NODE_LIST || node->n_items == 0)
        return list_range(c, node, list, err);
    for (size_t i = 0; i < node->n_items; i++)
        if (!list_range(c, node->items[i], list, err))
            return false;
    return true;
}

static void spread(tc_program *program, tc_tensor *tensor, const tile_list *list,
                   const tc_value *align)
{
    const uint32_t size = tc_type_size(tensor->type);
    const uint32_t bytes = TC_MAX(size, align->is_set ? (uint32_t)align->number : WORD_BYTES);
    const uint64_t share =
        tc_round_up(tc_ceil_div(tensor->n_elems, list->count), tc_ceil_div(WORD_BYTES, size));
    uint64_t n_left = tensor->n_elems;
    for (uint32_t i = 0; i == 0 || n_left; i++) {
        tc_program_add_block(program, tensor,
                             tc_block_weakest(list->tiles[i], TC_MIN(share, n_left), bytes));
        n_left -= TC_MIN(share, n_left);
    }
}

static bool check_new(const tc_value *keys, const tc_tensor *described, const tc_program *program,
                      tc_error *err)
{
    const tc_value *name = &keys[TC_KEY_NAME];
    if (tc_program_find_tensor(program, name->text))
        return tc_fail(err, name->at, "two tensors are named '%.80s'; rename one", name->text);
    if (described->has_rows)
        return tc_fail(err, name->at,
                       "the rows of the data of '%.80s' differ in length; even them out",
                       name->text);
    uint64_t n_elems = 1;
    for (uint32_t dim = 0; dim < described->rank; dim++)
        if (__builtin_mul_overflow(n_elems, TC_MAX(described->shape[dim], 1), &n_elems) ||
            n_elems > ELEMS_MAX)
            return tc_fail(err, keys[TC_KEY_SHAPE].at,
                           "'%.80s' has more than the limit of 2^40 elements; make it smaller",
                           name->text);
    return true;
}

static bool add_tensor(const tc_case *c, const tc_node *map, tc_program *program, tc_error *err)
{
    tc_value keys[TC_FIELD_KEY_COUNT];
    tc_tensor described;
    tile_list list = {0};
    if (!parse_keys(map, program->arena, keys, err))
        return false;
    const char *name = keys[TC_KEY_NAME].text;
    if (!keys[TC_KEY_SHAPE].is_set && !tc_case_input(c, name) && !tc_case_expected(c, name))
        return tc_fail(err, map->at,
                       "the tensor '%.80s' needs 'shape', or data under 'inputs' or 'expect'",
                       name);
    if (!tc_tensor_keys_describe(c, keys, program->arena, &described, err) ||
        !check_new(keys, &described, program, err) || !list_tiles(c, keys, &list, err))
        return false;
    described.has_users_mapping = true;
    tc_tensor *tensor = tc_program_add_tensor(program, &described);
    if (tensor)
        spread(program, tensor, &list, &keys[TC_KEY_ALIGN]);
    return tensor && !program->arena->failed ? tc_tensor_keys_apply(keys, program, tensor, err)
                                             : tc_fail_memory(err);
}

bool tc_program_tensors_add(const tc_case *c, const tc_node *list, tc_program *program,
                            tc_error *err)
{
    for (size_t i = 0; i < list->n_items; i++)
        if (!add_tensor(c, list->items[i], program, err))
            return false;
    return true;
}

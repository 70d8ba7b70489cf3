/* Reads a tensor's extents, fill, tolerance and place from its keys. */
#include "codelets/custom/tensor_keys.h"

#include <inttypes.h>

static bool read_rows(const tc_value *rows, tc_arena *arena, tc_tensor *tensor, tc_error *err)
{
    tensor->has_rows = true;
    tensor->n_rows = rows->is_grid ? (size_t)rows->list[0] : rows->n_list;
    if (tensor->n_rows > TC_ROWS_MAX)
        return tc_fail(err, rows->at, "%zu rows are more than the limit of %d", tensor->n_rows,
                       TC_ROWS_MAX);
    uint64_t *lengths = TC_NEW(arena, uint64_t, tensor->n_rows);
    if (!lengths)
        return tc_fail_memory(err);
    for (size_t i = 0; i < tensor->n_rows; i++)
        lengths[i] = (uint64_t)rows->list[rows->is_grid ? 1 : i];
    tensor->row_lengths = lengths;
    return true;
}

bool tc_tensor_keys_read_extents(const tc_case *c, const tc_value *keys, tc_arena *arena,
                                 tc_tensor *tensor, tc_error *err)
{
    const tc_value *shape = &keys[TC_KEY_SHAPE];
    if (keys[TC_KEY_ROWS].is_set)
        return tc_field_keys_refuse(keys, TC_KEY_SHAPE, TC_KEY_SHAPE, "has 'rows'", err) &&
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

static bool read_fill(const tc_value *keys, tc_arena *arena, tc_tensor *tensor, tc_error *err)
{
    static const tc_param bound = {.name = "range", .kind = TC_PARAM_REAL};
    const tc_value *range = &keys[TC_KEY_RANGE];
    if (keys[TC_KEY_FILL].is_set)
        tensor->fill.kind = (tc_fill_kind)keys[TC_KEY_FILL].number;
    tensor->fill.is_sorted |= keys[TC_KEY_SORTED].number != 0;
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

bool tc_tensor_keys_check_align(const tc_value *align, tc_error *err)
{
    return !(align->number & (align->number - 1)) ||
           tc_fail(err, align->at, "'align' is %s; it must be a power of two, in bytes",
                   align->text);
}

bool tc_tensor_keys_describe(const tc_case *c, const tc_value *keys, tc_arena *arena,
                             tc_tensor *tensor, tc_error *err)
{
    *tensor = (tc_tensor){.name = keys[TC_KEY_NAME].text,
                          .type = (tc_type)keys[TC_KEY_TYPE].number,
                          .metadata = tc_field_keys_metadata(keys),
                          .role = (tc_role)keys[TC_KEY_ROLE].number,
                          .fill = tc_case_fill(c)};
    return tc_tensor_keys_check_align(&keys[TC_KEY_ALIGN], err) &&
           tc_tensor_keys_read_extents(c, keys, arena, tensor, err);
}

static uint64_t guarded_end(const tc_tensor *tensor, const tc_block *block)
{
    return block->address + block->n_elems * tc_type_size(tensor->type) + block->guard_after;
}

static bool collides(const tc_tensor *tensor, const tc_block *block, const tc_tensor *other)
{
    for (const tc_block *it = other->blocks;
         it && it < other->blocks + other->n_blocks && it->address; it++)
        if (it != block && it->tile == block->tile &&
            it->address < guarded_end(tensor, block) + it->guard_before &&
            block->address < guarded_end(other, it) + block->guard_before)
            return true;
    return false;
}

static bool check_room(const tc_value *address, const tc_program *program, const tc_tensor *tensor,
                       tc_error *err)
{
    for (size_t i = 0; i < program->n_tensors; i++)
        for (size_t j = 0; j < tensor->n_blocks; j++)
            if (collides(tensor, &tensor->blocks[j], program->tensors[i]))
                return tc_fail(err, address->at,
                               "at this address, '%.80s' meets '%.80s' on tile %" PRIu32
                               "; leave room for both, and for a guard of %d bytes on each side of "
                               "each",
                               tensor->name, program->tensors[i]->name, tensor->blocks[j].tile,
                               TC_GUARD_BYTES);
    return true;
}

static bool pin(const tc_value *keys, const tc_program *program, tc_tensor *tensor, tc_error *err)
{
    const tc_value *key = &keys[TC_KEY_ADDRESS];
    const tc_device *device = program->device;
    const uint32_t address = (uint32_t)key->number, own_align = address & -address;
    const uint32_t least =
        tensor->is_interleaved ? device->interleaved_address : device->first_address;
    const int64_t align = TC_MAX(keys[TC_KEY_ALIGN].number, (int64_t)tc_type_size(tensor->type));
    if (tensor->has_rows)
        return tc_field_keys_refuse(keys, TC_KEY_ADDRESS, TC_KEY_ADDRESS, "has rows", err);
    if (address < least || address >= device->end_address || own_align < align)
        return tc_fail(err, key->at,
                       "'address' is 0x%" PRIx32 "; on %s, give a multiple of %" PRId64
                       " from 0x%" PRIx32 " to 0x%" PRIx32,
                       address, device->name, align, least, device->end_address - (uint32_t)align);
    for (tc_block *it = tensor->blocks; it < tensor->blocks + tensor->n_blocks; it++) {
        it->address = address;
        it->align = 2 * own_align;
        it->skew = own_align;
        it->has_chosen_skew = true;
    }
    return check_room(key, program, tensor, err);
}

bool tc_tensor_keys_apply(const tc_value *keys, const tc_program *program, tc_tensor *tensor,
                          tc_error *err)
{
    const tc_value *tolerance = &keys[TC_KEY_TOLERANCE];
    const char *scratch = tensor->role == TC_ROLE_SCRATCH
                              ? "is scratch, whose values are neither given nor judged"
                              : NULL;
    tensor->is_interleaved |= keys[TC_KEY_INTERLEAVED].number != 0;
    return (tc_role_has_input(tensor->role) ||
            tc_field_keys_refuse(keys, TC_KEY_FILL, TC_KEY_SORTED,
                                 scratch ? scratch : "is an output, which starts poisoned", err)) &&
           (tc_role_has_result(tensor->role) ||
            tc_field_keys_refuse(keys, TC_KEY_TOLERANCE, TC_KEY_TOLERANCE,
                                 scratch ? scratch : "is an input", err)) &&
           (!tolerance->is_set ||
            tc_tolerance_parse(tolerance->node, program->arena, &tensor->tolerance, err)) &&
           read_fill(keys, program->arena, tensor, err) &&
           (!keys[TC_KEY_ADDRESS].is_set || pin(keys, program, tensor, err));
}

void tc_block_allow_overread(tc_block *block, uint32_t overread_bytes)
{
    if (overread_bytes > TC_GUARD_BYTES)
        block->guard_after =
            TC_MAX(block->guard_after, TC_GUARD_BYTES + (uint32_t)tc_round_up(overread_bytes, 8));
}

bool tc_tensor_keys_keep_apart(tc_program *program, const tc_node *node, tc_error *err)
{
    const bool is_list = node->kind == TC_NODE_LIST && node->n_items > 0;
    if (is_list && node->items[0]->kind == TC_NODE_LIST) {
        for (size_t i = 0; i < node->n_items; i++)
            if (!tc_tensor_keys_keep_apart(program, node->items[i], err))
                return false;
        return true;
    }
    if (!is_list || node->n_items != 2 || !node->items[0]->text || !node->items[1]->text ||
        strcmp(node->items[0]->text, node->items[1]->text) == 0)
        return tc_fail(err, node->at,
                       "'apart' names two tensors, as in [x, y], or is a list of such pairs");
    const tc_node *first = node->items[0], *second = node->items[1];
    const tc_tensor *a = tc_program_need_tensor(program, first->text, first->at, err);
    const tc_tensor *b = a ? tc_program_need_tensor(program, second->text, second->at, err) : NULL;
    if (b && a == b)
        return tc_fail(
            err, node->at,
            "'%.80s' and '%.80s' are one tensor, so they cannot lie apart; remove 'apart' "
            "or 'same-as'",
            first->text, second->text);
    tc_program_keep_apart(program, a, b);
    return b != NULL;
}

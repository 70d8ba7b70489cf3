/* Turns one entry of `fields` into a tensor or a value of the state. */
#include "codelets/custom/field.h"

#include "codelets/custom/layout_key.h"
#include "codelets/custom/region_field.h"
#include "codelets/custom/same_as.h"
#include "codelets/custom/tensor_keys.h"

bool tc_custom_check_state_keys(const tc_value keys[TC_FIELD_KEY_COUNT], tc_error *err)
{
    return tc_field_keys_refuse(keys, TC_KEY_ROLE, TC_FIELD_KEY_COUNT - 1,
                                "has a 'value', which makes it state", err);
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
    field->metadata = tc_field_keys_metadata(keys);
    for (size_t i = 0; i < field->n_values; i++) {
        const tc_node *item = is_list ? node->items[i] : node;
        if (item->kind != TC_NODE_SCALAR)
            return tc_fail(err, item->at,
                           "'value' is one value, or a flat list of them, unless the field has the "
                           "name of a struct or an array in C or C++");
        if (!tc_data_encode_scalar(item, field->type, tc_field_keys_metadata(keys), &field->bits,
                                   err))
            return false;
        tc_element_set(field->type, values, i, field->bits);
    }
    return true;
}

static bool connect(const tc_value *keys, tc_tensor *tensor, tc_program *program, tc_field *field,
                    tc_error *err)
{
    *field = tc_field_of_tensor(tensor, program->arena);
    field->name = keys[TC_KEY_NAME].text;
    field->role = (tc_role)keys[TC_KEY_ROLE].number;
    field->type = tensor->type;
    field->metadata = tensor->metadata;
    field->overread_bytes = (uint32_t)keys[TC_KEY_OVERREAD].number;
    for (size_t i = 0; i < tensor->n_blocks; i++)
        tc_block_allow_overread(&tensor->blocks[i], field->overread_bytes);
    return (!program->arena->failed || tc_fail_memory(err)) &&
           tc_tensor_keys_apply(keys, program, tensor, err);
}

static bool make_tensor(const tc_case *c, const tc_value *keys, tc_program *program,
                        tc_field *field, tc_error *err)
{
    if (!keys[TC_KEY_ROLE].is_set)
        return tc_fail(
            err, keys[TC_KEY_NAME].at,
            "field '%.80s' needs 'role' (in, out or inout) to be a tensor, or 'value' to be state",
            field->name);
    tc_tensor described, *tensor;
    if (keys[TC_KEY_SAME_AS].is_set)
        return (tensor = tc_same_as_share(c, keys, program, err)) &&
               connect(keys, tensor, program, field, err);
    if (!tc_tensor_keys_describe(c, keys, program->arena, &described, err))
        return false;
    tensor = tc_program_add_local(program, &described, 0, (uint32_t)keys[TC_KEY_ALIGN].number);
    return tensor ? connect(keys, tensor, program, field, err) : tc_fail_memory(err);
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
    const bool is_state = keys[TC_KEY_VALUE].is_set;
    if (!is_state && program->has_users_steps)
        return tc_region_field(keys, program, field, err) &&
               tc_custom_layout(&keys[TC_KEY_LAYOUT], &keys[TC_KEY_ALIGN], program->arena, field,
                                err);
    if (!type->is_set && (is_state || !keys[TC_KEY_SAME_AS].is_set))
        return tc_fail(err, keys[TC_KEY_NAME].at,
                       "field '%.80s' needs 'type', such as float or uint", field->name);
    return (is_state ? make_state(keys, program->arena, field, err)
                     : make_tensor(c, keys, program, field, err)) &&
           tc_custom_layout(&keys[TC_KEY_LAYOUT], &keys[TC_KEY_ALIGN], program->arena, field, err);
}

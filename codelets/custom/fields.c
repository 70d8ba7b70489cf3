/* Parses each item, and has it read as a member of the kernel's class or struct. */
#include "codelets/custom/fields.h"

#include "codelets/custom/class_keys.h"
#include "codelets/custom/parts.h"

const char *const tc_every_worker[] = {"all", NULL};

bool tc_fields_check_list(const tc_node *list, tc_error *err)
{
    return (list->kind == TC_NODE_LIST && list->n_items <= TC_FIELDS_MAX) ||
           tc_fail(err, list->at,
                   "'fields' is a list of up to %d mappings, such as [{name: n, type: uint, value: "
                   "8}]",
                   TC_FIELDS_MAX);
}

static bool read_field(const tc_case *c, const tc_field_list *list, size_t number,
                       tc_program *program, tc_vertex *vertex, tc_error *err)
{
    tc_value keys[TC_FIELD_KEY_COUNT], *name = &keys[TC_KEY_NAME];
    if (!tc_params_parse_map(program->has_users_steps ? tc_vertex_field_keys : tc_field_keys,
                             TC_FIELD_KEY_COUNT, list->node->items[number], "a field",
                             list->scratch, keys, err))
        return false;
    for (size_t i = 0; i < vertex->n_fields; i++)
        if (vertex->fields[i].name && strcmp(vertex->fields[i].name, name->text) == 0)
            return tc_fail(err, name->at, "two fields are named '%.80s'; rename one", name->text);
    if (!(name->text = tc_arena_string(program->arena, name->text, strlen(name->text))))
        return tc_fail_memory(err);
    const tc_poplar_class *described = tc_poplar_class_of(vertex->kernel);
    const tc_poplar_class *portable = list->reference ? tc_poplar_class_of(list->reference) : NULL;
    tc_field *field = &vertex->fields[number];
    if (described ? !tc_custom_class_field(c, described, portable, keys, program, field, err)
                  : !tc_custom_struct_field(c, vertex->kernel, keys, program, field, err))
        return false;
    field->at = name->at;
    return true;
}

bool tc_fields_read(const tc_case *c, const tc_field_list *list, tc_program *program,
                    tc_vertex *vertex, tc_error *err)
{
    const tc_poplar_class *described = tc_poplar_class_of(vertex->kernel);
    if (described && !tc_custom_check_workers(described, list->workers, program->device, err))
        return false;
    vertex->n_fields = list->node->n_items;
    vertex->has_users_fields = true;
    if (!(vertex->fields = TC_NEW(list->scratch, tc_field, vertex->n_fields)))
        return tc_fail_memory(err);
    /* A field may share the memory of a later one. */
    for (int shares = 0; shares < 2; shares++)
        for (size_t i = 0; i < vertex->n_fields; i++)
            if (!tc_node_get(list->node->items[i], tc_field_keys[TC_KEY_SAME_AS].name) == !shares &&
                !read_field(c, list, i, program, vertex, err))
                return false;
    return tc_custom_join_parts(vertex, program->arena, err);
}

/* Fills in what a field leaves out from the class's own declaration, and checks the rest against
 * it. */
#include "codelets/custom/class_keys.h"

#include "codelets/custom/parts.h"

#include <inttypes.h>

static void supply(tc_value *key, int64_t number)
{
    if (key->is_explicit)
        return;
    key->is_set = true;
    key->number = number;
}

static tc_loc place_of(const tc_value *keys, size_t key)
{
    return keys[keys[key].is_explicit ? key : TC_KEY_NAME].at;
}

static bool supply_type(const tc_poplar_class *described, const tc_member *member, tc_value *keys,
                        tc_error *err)
{
    supply(&keys[TC_KEY_TYPE], tc_poplar_type(member));
    return tc_poplar_check_type(described, member, (tc_type)keys[TC_KEY_TYPE].number,
                                place_of(keys, TC_KEY_TYPE), err);
}

/* A nested list is a list's rows even if they are all of one length. */
static void supply_rows(const tc_case *c, const tc_member *member, tc_value *rows, tc_arena *arena)
{
    const tc_data *data = tc_case_input(c, member->name);
    data = data ? data : tc_case_expected(c, member->name);
    int64_t *grid = data && data->rank == 2 ? TC_NEW(arena, int64_t, 2) : NULL;
    if (!grid)
        return;
    grid[0] = (int64_t)data->shape[0];
    grid[1] = (int64_t)data->shape[1];
    *rows = (tc_value){.is_set = true, .is_grid = true, .at = data->at, .n_list = 2, .list = grid};
}

static bool supply_tensor_keys(const tc_case *c, const tc_poplar_class *described,
                               const tc_member *member, tc_value *keys, tc_arena *arena,
                               tc_error *err)
{
    const tc_value *align = &keys[TC_KEY_ALIGN], *interleaved = &keys[TC_KEY_INTERLEAVED];
    if (align->is_explicit && align->number < member->align)
        return tc_fail(err, align->at,
                       "'%s' has align %s here, but %s needs %" PRIu32 "; leave 'align' out",
                       member->name, align->text, described->name, member->align);
    if (interleaved->is_explicit && !interleaved->number && member->is_interleaved)
        return tc_fail(err, interleaved->at, "%s needs '%s' interleaved; leave 'interleaved' out",
                       described->name, member->name);
    supply(&keys[TC_KEY_ALIGN], member->align);
    supply(&keys[TC_KEY_ROLE], tc_poplar_role(member));
    if (!keys[TC_KEY_SHAPE].is_set && !keys[TC_KEY_ROWS].is_set) {
        keys[TC_KEY_SHAPE].is_set = member->form == TC_MEMBER_ELEMENT;
        if (member->form == TC_MEMBER_ROWS)
            supply_rows(c, member, &keys[TC_KEY_ROWS], arena);
    }
    return tc_poplar_check_role(described, member, (tc_role)keys[TC_KEY_ROLE].number,
                                place_of(keys, TC_KEY_ROLE), err);
}

static bool needs_shape(const tc_member *member, const tc_value *keys)
{
    return member->role == TC_MEMBER_STATE && keys[TC_KEY_VALUE].is_set &&
           (member->type == TC_TYPE_COUNT || member->form == TC_MEMBER_BIT_FIELD ||
            strcmp(member->name, keys[TC_KEY_NAME].text) != 0 ||
            !tc_custom_is_plain_value(keys[TC_KEY_VALUE].node));
}

/* Makes the field of a value that needs its member's shape. If plain numbers can say the same, they
 * replace the value instead, so that its spelling changes neither the field nor its hash. */
static bool read_parts(const tc_poplar_class *described, const tc_member *member, tc_value *keys,
                       tc_arena *arena, tc_field *field, tc_error *err)
{
    tc_value *value = &keys[TC_KEY_VALUE];
    const tc_shape *shape = tc_poplar_shape(described, value->at, err);
    if (!shape || !tc_custom_parts_field(shape, keys, arena, field, err))
        return false;
    const tc_node *plain =
        member->type == TC_TYPE_COUNT ? NULL : tc_custom_plain_value(shape, field, arena);
    if (plain) {
        value->node = plain;
        *field = (tc_field){0};
    }
    return true;
}

static bool make_field(const tc_case *c, const tc_poplar_class *described, const char *member_name,
                       tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program, tc_field *field,
                       tc_error *err)
{
    const tc_value *name = &keys[TC_KEY_NAME];
    const tc_member *member = tc_poplar_member(described, member_name, name->at, err);
    if (!member)
        return false;
    const bool is_state = member->role == TC_MEMBER_STATE;
    if (is_state != keys[TC_KEY_VALUE].is_set ||
        (!is_state && strcmp(member_name, name->text) != 0))
        return tc_poplar_fail_form(described, member, place_of(keys, TC_KEY_VALUE), err);
    if (needs_shape(member, keys) &&
        !read_parts(described, member, keys, program->arena, field, err))
        return false;
    if (field->kind == TC_FIELD_PARTS)
        return true;
    if (!supply_type(described, member, keys, err))
        return false;
    const size_t extent = is_state                   ? TC_KEY_VALUE
                          : keys[TC_KEY_ROWS].is_set ? TC_KEY_ROWS
                                                     : TC_KEY_SHAPE;
    return (is_state || supply_tensor_keys(c, described, member, keys, program->arena, err)) &&
           tc_custom_field(c, keys, program, field, err) &&
           tc_poplar_check_form(described, member, field, place_of(keys, extent), err);
}

/* A number whose width depends on __IPU__ has the portable type unless the spec gives the other.
 * So adding assembly to a test changes neither its keys nor its golden lines. */
static bool follows_portable(const tc_member *on_device, const tc_member *portable,
                             const tc_value *type)
{
    if (!on_device || !portable)
        return portable != NULL;
    return tc_poplar_holds_integers(on_device) && tc_poplar_holds_integers(portable) &&
           on_device->form == portable->form && !portable->is_long &&
           !(type->is_explicit && type->number == on_device->type);
}

bool tc_custom_class_field(const tc_case *c, const tc_poplar_class *described,
                           const tc_poplar_class *portable, tc_value keys[TC_FIELD_KEY_COUNT],
                           tc_program *program, tc_field *field, tc_error *err)
{
    const tc_value *name = &keys[TC_KEY_NAME];
    const char *head = tc_arena_string(program->arena, name->text, tc_path_head(name->text));
    if (!head)
        return tc_fail_memory(err);
    *field = (tc_field){0};
    const tc_member *member = tc_poplar_member(described, head, TC_NOWHERE, NULL);
    const tc_member *twin = portable ? tc_poplar_member(portable, head, TC_NOWHERE, NULL) : NULL;
    if (!make_field(c, follows_portable(member, twin, &keys[TC_KEY_TYPE]) ? portable : described,
                    head, keys, program, field, err))
        return false;
    field->is_optional = !member;
    if (!field->layout)
        field->layout_at = name->at;
    return true;
}

bool tc_custom_check_workers(const tc_poplar_class *described, const tc_value *workers,
                             const tc_device *device, tc_error *err)
{
    const int64_t asked = workers->is_word ? device->n_workers : workers->number;
    const bool starts_workers = described->is_supervisor && described->symbol;
    if (!workers->is_explicit || asked == tc_poplar_workers(described, device) ||
        (starts_workers && asked == 1))
        return true;
    return tc_fail(err, workers->at, "'workers' is %s, but %s %s; leave 'workers' out",
                   workers->text, described->name,
                   described->is_multi_vertex ? "is a MultiVertex, which every worker runs"
                   : starts_workers ? "is a SupervisorVertex, which starts its workers itself"
                                    : "is not a MultiVertex, so one worker runs it");
}

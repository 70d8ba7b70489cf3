/* Describes a vertex's state, and checks before the run that its layouts can hold its fields. */
#include "engine/isa/state/state.h"

#include <inttypes.h>

enum { POINTER_BYTES = 4 };

uint64_t tc_state_count_items(const tc_state_member *member)
{
    return tc_field_count_items(member->field);
}

uint32_t tc_state_data_align(const tc_state_member *member)
{
    const tc_layout *nearest = member->row_layout ? member->row_layout : member->layout;
    const uint32_t declared = TC_MAX(member->align, tc_type_size(member->type));
    return nearest ? TC_MAX(declared, nearest->unit_bytes) : declared;
}

void tc_state_append(tc_device_state *state, tc_state_member member, tc_arena *arena)
{
    const bool has_metadata = member.layout && member.type == TC_QUARTER;
    const uint32_t align =
        member.layout ? tc_layout_align(member.layout) : tc_type_size(member.type);
    member.offset = (uint32_t)tc_round_up(state->size_bytes, has_metadata ? POINTER_BYTES : align);
    if (member.layout)
        member.size_bytes = member.layout->size_bytes;
    if (has_metadata)
        member.size_bytes = (uint32_t)tc_round_up(member.size_bytes, POINTER_BYTES) + POINTER_BYTES;
    tc_state_member *all = tc_arena_grow(arena, state->members, state->n_members, sizeof *all);
    if (!all)
        return;
    all[state->n_members++] = member;
    state->members = all;
    state->size_bytes = member.offset + member.size_bytes;
}

static tc_state_member member_of(const tc_field *field, const tc_device *device)
{
    size_t n_spans;
    const tc_span *spans = tc_field_spans(field, &n_spans);
    tc_state_member member = {.field = field, .type = n_spans ? spans->tensor->type : field->type};
    if (field->kind == TC_FIELD_VALUE) {
        member.size_bytes = tc_type_size(member.type);
        return member;
    }
    member.align = n_spans ? tc_span_promised_align(spans[0]) : tc_type_size(member.type);
    for (size_t i = 1; i < n_spans; i++)
        member.align = TC_MIN(member.align, tc_span_promised_align(spans[i]));
    const bool has_rows = field->kind == TC_FIELD_ROWS;
    const tc_layout *usual = &tc_layouts[has_rows ? TC_LAYOUT_SPAN : TC_LAYOUT_ONE_PTR];
    const tc_layout *layout = field->layout ? field->layout : usual;
    if (has_rows && !layout->is_list)
        member.row_layout =
            tc_layout_resolve(field->row_layout ? field->row_layout : usual, device, member.align);
    member.layout =
        tc_layout_resolve(layout, device, member.row_layout ? POINTER_BYTES : member.align);
    return member;
}

tc_device_state tc_state_of_fields(const tc_vertex *vertex, const tc_device *device,
                                   tc_arena *arena)
{
    tc_device_state state = {0};
    for (size_t i = 0; i < vertex->n_fields; i++)
        tc_state_append(&state, member_of(&vertex->fields[i], device), arena);
    return state;
}

static bool check_device(const tc_field *field, const tc_layout *layout, const tc_device *device,
                         tc_error *err)
{
    if (!layout || tc_layout_is_on(layout, device))
        return true;
    return tc_fail(err, field->layout_at,
                   "'%.80s' has layout %s, which %s lacks because it cannot reach all of that "
                   "device's memory; use %s",
                   field->name, layout->name, device->name,
                   layout->is_list ? "delta-n-elements" : "one-ptr, compact-ptr or scaled-ptr128");
}

/* What outgrows a whole word is left to placement, which says that it does not fit the tile. */
static bool check_count(const tc_field *field, const tc_layout *layout, uint64_t count,
                        uint32_t most, const char *what, tc_error *err)
{
    return count <= most || most == UINT32_MAX ||
           tc_fail(err, field->layout_at,
                   "'%.80s' has %" PRIu64 " %s, but its layout, %s, counts at "
                   "most %" PRIu32 "; use fewer, or a span",
                   field->name, count, what, layout->name, most);
}

bool tc_state_check_counts(const tc_state_member *member, tc_error *err)
{
    const tc_field *field = member->field;
    const tc_layout *layout = member->layout, *rows = layout->is_list ? layout : member->row_layout;
    if (!check_count(field, layout, tc_state_count_items(member), layout->most_items,
                     rows ? "rows" : "elements", err))
        return false;
    for (size_t i = 0; rows && i < field->n_rows; i++) {
        const uint32_t most = rows->is_list
                                  ? tc_layout_most_in_row(rows, tc_state_data_align(member))
                                  : rows->most_items;
        if (!check_count(field, rows, field->rows[i].n_elems, most, "elements in a row", err))
            return false;
    }
    return true;
}

static bool align_data(const tc_state_member *member, tc_error *err)
{
    const uint32_t align = tc_state_data_align(member);
    size_t n_spans;
    const tc_span *spans = tc_field_spans(member->field, &n_spans);
    for (const tc_span *span = spans; span < spans + n_spans; span++)
        if (!tc_span_align(*span, align))
            return tc_fail(err, member->field->layout_at,
                           "the kernel's state needs '%.80s' aligned to %" PRIu32
                           " bytes, but here it is aligned to only %" PRIu32,
                           member->field->name, align, tc_span_promised_align(*span));
    return true;
}

tc_case_state tc_state_adopt(tc_vertex *vertex, const tc_device_state *state, tc_program *program,
                             tc_error *err)
{
    for (size_t i = 0; i < state->n_members; i++) {
        const tc_state_member *member = &state->members[i];
        if (member->field && member->field->kind == TC_FIELD_PARTS && !member->field->packed) {
            tc_fail(
                err, member->field->at,
                "'%.80s' gives the parts of a member by name, but '%.80s' has no struct or class "
                "to find them in; give each number a field of its own, with a 'type'",
                member->field->name, vertex->kernel->name);
            return TC_CASE_ERROR;
        }
        if (!member->field || !member->layout)
            continue;
        if (!check_device(member->field, member->layout, program->device, err) ||
            !check_device(member->field, member->row_layout, program->device, err) ||
            !tc_state_check_counts(member, err))
            return TC_CASE_ERROR;
        if (!align_data(member, err))
            return TC_CASE_UNDEFINED;
    }
    tc_device_state adopted = *state;
    adopted.device = program->device;
    vertex->state = tc_arena_copy(program->arena, &adopted, sizeof adopted);
    vertex->state_bytes = tc_state_total_bytes(state);
    if (vertex->state)
        tc_state_list_gaps(vertex, program->arena);
    if (!program->arena->failed)
        return TC_CASE_OK;
    tc_fail_memory(err);
    return TC_CASE_ERROR;
}

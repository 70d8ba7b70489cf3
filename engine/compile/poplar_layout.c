/* Holds a vertex's fields to the layouts that its class declares. */
#include "engine/compile/poplar_layout.h"

#include "engine/isa/state/state.h"

static const tc_layout_id layout_ids[TC_MEMBER_NO_LAYOUT] = {
    [TC_MEMBER_SPAN] = TC_LAYOUT_SPAN,
    [TC_MEMBER_SHORT_SPAN] = TC_LAYOUT_SHORT_SPAN,
    [TC_MEMBER_ONE_PTR] = TC_LAYOUT_ONE_PTR,
    [TC_MEMBER_SCALED_PTR32] = TC_LAYOUT_SCALED_PTR32,
    [TC_MEMBER_SCALED_PTR64] = TC_LAYOUT_SCALED_PTR64,
    [TC_MEMBER_SCALED_PTR128] = TC_LAYOUT_SCALED_PTR128,
    [TC_MEMBER_COMPACT_PTR] = TC_LAYOUT_COMPACT_PTR,
    [TC_MEMBER_DELTAN] = TC_LAYOUT_DELTA_N,
    [TC_MEMBER_DELTANELEMENTS] = TC_LAYOUT_DELTA_N_ELEMENTS,
    [TC_MEMBER_COMPACT_DELTAN] = TC_LAYOUT_DELTA_N,
};

const tc_layout *tc_poplar_layout(tc_member_layout declared, const tc_device *device,
                                  uint32_t align)
{
    if (declared == TC_MEMBER_NO_LAYOUT)
        return NULL;
    const tc_layout *layout = &tc_layouts[layout_ids[declared]];
    if (declared == TC_MEMBER_COMPACT_DELTAN && !tc_layout_is_on(layout, device))
        return &tc_layouts[TC_LAYOUT_DELTA_N_ELEMENTS];
    return tc_layout_resolve(layout, device, align);
}

static tc_state_member describe_member(const tc_member *member, const tc_vertex *vertex,
                                       const tc_device *device)
{
    const tc_field *field = tc_poplar_field(vertex, member);
    return (tc_state_member){
        .name = member->name,
        .field = field,
        .offset = member->offset,
        .size_bytes = member->size_bytes,
        .type = field && field->packed ? TC_UCHAR : member->type,
        .layout = tc_poplar_layout(member->layout, device,
                                   member->table_align ? member->table_align : member->align),
        .row_layout = tc_poplar_layout(member->row_layout, device, member->align),
        .align = member->align,
        .table_align = member->table_align,
    };
}

/* A spec may repeat a member's layouts. */
static bool check_layouts(const tc_state_member *member, const tc_poplar_class *described,
                          const tc_device *device, tc_error *err)
{
    const tc_field *field = member->field;
    if (!field || !field->layout)
        return true;
    const uint32_t outer_align = member->row_layout ? member->table_align : member->align;
    if (tc_layout_resolve(field->layout, device, outer_align) == member->layout &&
        (!field->row_layout ||
         tc_layout_resolve(field->row_layout, device, member->align) == member->row_layout))
        return true;
    return tc_fail(err, field->layout_at,
                   "on %s, %s gives '%s' another layout: %s%s%s; leave 'layout' out", device->name,
                   described->name, field->name, member->layout ? member->layout->name : "an array",
                   member->row_layout ? " of " : "",
                   member->row_layout ? member->row_layout->name : "");
}

tc_case_state tc_poplar_device_state(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    const tc_poplar_class *described = vertex->kernel->context;
    const tc_device_state state = {
        .size_bytes = described->size_bytes,
        .n_members = described->n_members,
        .members = TC_NEW(program->arena, tc_state_member, described->n_members)};
    if (!state.members) {
        tc_fail_memory(err);
        return TC_CASE_ERROR;
    }
    for (size_t i = 0; i < described->n_members; i++) {
        state.members[i] = describe_member(&described->members[i], vertex, program->device);
        if (!check_layouts(&state.members[i], described, program->device, err))
            return TC_CASE_ERROR;
    }
    return tc_state_adopt(vertex, &state, program, err);
}

static void note_if_lacking(const tc_layout *layout, const tc_field *field, tc_program *program)
{
    if (layout && !tc_layout_is_on(layout, program->device))
        tc_program_remark(program, tc_findings_hazard(program->findings, TC_OUT_OF_MEMORY),
                          "'%s' has layout %s, which %s lacks because it cannot reach "
                          "all of that device's memory; use %s",
                          field->name, layout->name, program->device->name,
                          layout->is_list ? "COMPACT_DELTAN" : "COMPACT_PTR");
}

/* Only the layout that points to the data limits it, as tables are not on the tile here. */
static void limit_reach(const tc_state_member *member, const tc_device *device)
{
    const tc_layout *layout = member->row_layout ? member->row_layout : member->layout;
    tc_tensor *tensor = tc_field_tensor(member->field);
    if (tensor && !tc_layout_is_on(layout, device))
        tensor->reach = (tc_reach){layout->reach, layout->name};
}

bool tc_poplar_portable_layouts(const tc_vertex *vertex, tc_program *program, tc_error *err)
{
    const tc_poplar_class *described = vertex->kernel->context;
    const tc_device *device = program->device;
    for (size_t i = 0; device->arch_version && i < described->n_members; i++) {
        const tc_state_member member = describe_member(&described->members[i], vertex, device);
        if (!member.field || !member.layout)
            continue;
        if (!tc_state_check_counts(&member, err))
            return false;
        note_if_lacking(member.layout, member.field, program);
        note_if_lacking(member.row_layout, member.field, program);
        limit_reach(&member, device);
    }
    return true;
}

/* Checks a vertex's fields against its class, and applies what the class declares. */
#include "engine/compile/poplar_class.h"

#include "engine/compile/packing.h"
#include "engine/compile/poplar_layout.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

static const struct {
    tc_role role;
    const char *declared;
} directions[] = {
    [TC_MEMBER_IN] = {TC_ROLE_IN, "an Input"},
    [TC_MEMBER_OUT] = {TC_ROLE_OUT, "an Output"},
    [TC_MEMBER_INOUT] = {TC_ROLE_INOUT, "an InOut"},
};

#define KIND(name) (1u << TC_FIELD_##name)
static const struct {
    unsigned kinds;
    const char *what, *needs;
} forms[] = {
    [TC_MEMBER_ELEMENT] = {KIND(POINTER), "one element of a tensor",
                           "no 'value', 'shape' or 'rows'"},
    [TC_MEMBER_VECTOR] = {KIND(POINTER), "one vector", "a 'shape'"},
    [TC_MEMBER_ELEMENTS] = {KIND(POINTER) | KIND(ROWS), "a list of single elements",
                            "a 'shape', or 'rows' of 1"},
    [TC_MEMBER_ROWS] = {KIND(ROWS), "a list of vectors", "'rows'"},
    [TC_MEMBER_VALUE] = {KIND(VALUE), "vertex state", "one 'value'"},
    [TC_MEMBER_VALUES] = {KIND(VALUE) | KIND(VALUES), "a Vector of vertex state",
                          "a list as its 'value'"},
    [TC_MEMBER_ARRAY] = {KIND(VALUE) | KIND(VALUES), "an array of vertex state",
                         "a list as its 'value'"},
    [TC_MEMBER_BIT_FIELD] = {0, "a bit-field", "one 'value' from the spec"},
};

tc_role tc_poplar_role(const tc_member *member)
{
    return directions[member->role].role;
}

bool tc_poplar_fail_form(const tc_poplar_class *described, const tc_member *member, tc_loc at,
                         tc_error *err)
{
    return tc_fail(err, at, "'%s' is %s in %s, so it takes %s", member->name,
                   forms[member->form].what, described->name, forms[member->form].needs);
}

bool tc_poplar_check_role(const tc_poplar_class *described, const tc_member *member, tc_role role,
                          tc_loc at, tc_error *err)
{
    if (member->role == TC_MEMBER_STATE)
        return tc_poplar_fail_form(described, member, at, err);
    return role == tc_poplar_role(member) ||
           (role == TC_ROLE_SCRATCH && tc_poplar_role(member) == TC_ROLE_OUT) ||
           tc_fail(err, at, "'%s' has role %s here, but it is %s in %s, which is role %s",
                   member->name, tc_role_names[role], directions[member->role].declared,
                   described->name, tc_role_names[tc_poplar_role(member)]);
}

static bool is_integer(tc_type type)
{
    return tc_types[type].type_class == TC_SIGNED || tc_types[type].type_class == TC_UNSIGNED;
}

bool tc_poplar_holds_integers(const tc_member *member)
{
    return member->role == TC_MEMBER_STATE && member->type != TC_TYPE_COUNT &&
           is_integer(member->type);
}

tc_type tc_poplar_type(const tc_member *member)
{
    if (member->is_long && member->role == TC_MEMBER_STATE)
        return member->type == TC_LONGLONG ? TC_INT : TC_UINT;
    return member->type;
}

bool tc_poplar_check_type(const tc_poplar_class *described, const tc_member *member, tc_type type,
                          tc_loc at, tc_error *err)
{
    if (member->type == TC_TYPE_COUNT)
        return tc_fail(err, at,
                       "'%s' cannot be bound: in %s it holds something other than numbers, bool, "
                       "half, quarter or an enum",
                       member->name, described->name);
    if (type == member->type || type == tc_poplar_type(member) ||
        (member->role == TC_MEMBER_STATE && member->is_enum && is_integer(type)))
        return true;
    return tc_fail(err, at, "'%s' has type %s here, but %s in %s%s", member->name,
                   tc_types[type].name, tc_types[tc_poplar_type(member)].name, described->name,
                   member->is_long && member->role != TC_MEMBER_STATE
                       ? " (long and size_t have 64 bits on this host)"
                       : "");
}

static bool check_count(const tc_poplar_class *described, const tc_member *member, uint64_t count,
                        uint32_t most, const char *what, tc_loc at, tc_error *err)
{
    return count <= most || tc_fail(err, at,
                                    "'%s' has %" PRIu64
                                    " %s, but its SHORT_SPAN layout in %s counts at most %" PRIu32,
                                    member->name, count, what, described->name, most);
}

static size_t count_values(const tc_field *field)
{
    return field->kind == TC_FIELD_VALUES ? field->n_values : 1;
}

static bool check_state_count(const tc_poplar_class *described, const tc_member *member,
                              const tc_field *field, tc_loc at, tc_error *err)
{
    const size_t n_values = count_values(field);
    if (member->form != TC_MEMBER_ARRAY)
        return check_count(described, member, n_values, member->most_elems, "values", at, err);
    const size_t n_elems = member->size_bytes / tc_type_size(member->type);
    return n_values == n_elems ||
           tc_fail(err, at, "'%s' has %zu value%s here, but it is an array of %zu in %s",
                   member->name, n_values, tc_plural(n_values), n_elems, described->name);
}

bool tc_poplar_check_form(const tc_poplar_class *described, const tc_member *member,
                          const tc_field *field, tc_loc at, tc_error *err)
{
    if (!(forms[member->form].kinds & 1u << field->kind))
        return tc_poplar_fail_form(described, member, at, err);
    if (member->role == TC_MEMBER_STATE)
        return check_state_count(described, member, field, at, err);
    const bool has_rows = field->kind == TC_FIELD_ROWS;
    const bool is_single =
        member->form == TC_MEMBER_ELEMENT || (member->form == TC_MEMBER_ELEMENTS && has_rows);
    size_t n_spans;
    const tc_span *spans = tc_field_spans(field, &n_spans);
    for (size_t i = 0; i < n_spans; i++) {
        if (is_single && spans[i].n_elems != 1)
            return tc_poplar_fail_form(described, member, at, err);
        if (!check_count(described, member, spans[i].n_elems, member->most_elems, "elements", at,
                         err))
            return false;
    }
    return check_count(described, member, has_rows ? n_spans : field->span.n_elems,
                       member->most_rows, "rows", at, err);
}

static tc_case_state align_span(const tc_poplar_class *described, const tc_member *member,
                                tc_span span, tc_error *err)
{
    if (tc_span_align(span, member->align))
        return TC_CASE_OK;
    const tc_block *block = &span.tensor->blocks[span.block];
    const uint32_t offset_bytes = (uint32_t)span.offset * tc_type_size(span.tensor->type);
    tc_fail(err, TC_NOWHERE,
            "%s needs '%s' aligned to %" PRIu32 " bytes, but here it starts %" PRIu32
            " past such an address",
            described->name, member->name, member->align,
            (offset_bytes + (block->has_chosen_skew ? block->skew : 0)) % member->align);
    return TC_CASE_UNDEFINED;
}

/* A class may choose a number's width by __IPU__, and an enum takes any integer, so the field may
 * have another width. */
static bool check_width(const tc_poplar_class *described, const tc_member *member,
                        const tc_field *field, tc_error *err)
{
    for (size_t i = 0; i < count_values(field); i++) {
        const uint64_t value = tc_field_value(field, i);
        if (value != tc_element_extend(member->type, value))
            return tc_fail(err, field->layout_at,
                           "'%s' has a value that is too large for the device, where its type in "
                           "%s is %s",
                           member->name, described->name, tc_types[member->type].name);
    }
    return true;
}

static bool pack(const tc_poplar_class *described, const tc_member *member, tc_field *field,
                 tc_arena *arena, tc_error *err)
{
    const tc_shape *shape = tc_poplar_shape(described, field->at, err);
    return shape && tc_pack_field(shape, field, arena, err) &&
           check_count(described, member, field->n_values, member->most_elems, "values", field->at,
                       err);
}

static tc_case_state adapt_field(const tc_poplar_class *described, tc_field *field,
                                 const tc_program *program, tc_error *err)
{
    const tc_device *device = program->device;
    const tc_member *member = tc_poplar_member(described, field->name, TC_NOWHERE, err);
    if (!member)
        return TC_CASE_ERROR;
    if (field->kind == TC_FIELD_PARTS)
        return pack(described, member, field, program->arena, err) ? TC_CASE_OK : TC_CASE_ERROR;
    size_t n_spans;
    const tc_span *spans = tc_field_spans(field, &n_spans);
    const bool is_state = field->kind == TC_FIELD_VALUE || field->kind == TC_FIELD_VALUES;
    const tc_type type = is_state ? field->type : n_spans ? spans->tensor->type : member->type;
    const bool is_resized = (described->symbol || member->is_enum) && is_state &&
                            is_integer(type) && tc_poplar_holds_integers(member);
    if (!(is_resized ? check_width(described, member, field, err)
                     : tc_poplar_check_type(described, member, type, TC_NOWHERE, err)) ||
        !tc_poplar_check_form(described, member, field, TC_NOWHERE, err) ||
        (!is_state && !tc_poplar_check_role(described, member, field->role, TC_NOWHERE, err)))
        return TC_CASE_ERROR;
    if (type == TC_QUARTER && !device->has_quarter) {
        tc_fail(err, TC_NOWHERE, "%s has no quarter", device->name);
        return TC_CASE_UNDEFINED;
    }
    tc_case_state state = TC_CASE_OK;
    for (size_t i = 0; i < n_spans && state == TC_CASE_OK; i++) {
        spans[i].tensor->is_interleaved |= member->is_interleaved;
        state = align_span(described, member, spans[i], err);
    }
    return state;
}

static const tc_tensor *tensor_of(const tc_vertex *vertex, const tc_member *member)
{
    const tc_field *field = tc_poplar_field(vertex, member);
    return field ? tc_field_tensor(field) : NULL;
}

static void apply_constraint(const tc_constraint *constraint, const tc_vertex *vertex,
                             tc_program *program)
{
    if (!constraint->a) {
        tc_findings_add(program->findings, TC_NOTE,
                        "the constraint \"%s\" was not applied: only elem(*a) != elem(*b), of two "
                        "of the class's fields, is modelled",
                        constraint->text);
        return;
    }
    const tc_tensor *a = tensor_of(vertex, constraint->a), *b = tensor_of(vertex, constraint->b);
    if (a && a == b && constraint->a != constraint->b && constraint->is_about_data &&
        vertex->has_users_fields) {
        tc_program_remark(program, TC_NOTE,
                          "the constraint \"%s\" was not applied, as both fields lie in the tensor "
                          "'%s'",
                          constraint->text, a->name);
        return;
    }
    for (size_t i = 0; i < program->n_apart; i++)
        if (program->apart[i].a == a && program->apart[i].b == b)
            return;
    if (constraint->is_about_data)
        tc_program_keep_apart(program, a, b);
}

static tc_case_state list_unbound(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    if (tc_poplar_list_unbound(vertex, program))
        return TC_CASE_OK;
    tc_fail_memory(err);
    return TC_CASE_ERROR;
}

/* A supervisor is the other way to use every worker, so it may stand in for a MultiVertex. */
static void note_other_kind(const tc_poplar_class *described, const tc_vertex *built_in,
                            tc_program *program)
{
    const bool is_plain = !described->is_multi_vertex && !described->is_supervisor;
    if (program->device->n_workers == 1 || is_plain == (built_in->n_workers <= 1))
        return;
    tc_program_remark(program, TC_NOTE,
                      "%s is a %s, but it stands in for a %s, which runs on %s; check that 'class' "
                      "names the right vertex for this case",
                      described->name,
                      is_plain                   ? "Vertex"
                      : described->is_supervisor ? "SupervisorVertex"
                                                 : "MultiVertex",
                      is_plain ? "MultiVertex" : "Vertex", is_plain ? "all workers" : "one worker");
}

tc_case_state tc_poplar_adapt(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    const tc_poplar_class *described = vertex->kernel->context;
    if (!vertex->has_users_fields)
        note_other_kind(described, vertex, program);
    vertex->n_workers = tc_poplar_workers(described, program->device);
    for (tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        const tc_case_state state =
            f->is_optional ? TC_CASE_OK : adapt_field(described, f, program, err);
        if (state != TC_CASE_OK)
            return state;
    }
    for (size_t i = 0; i < described->n_constraints; i++)
        apply_constraint(&described->constraints[i], vertex, program);
    if (described->symbol)
        return tc_poplar_device_state(vertex, program, err);
    return tc_poplar_portable_layouts(vertex, program, err) ? list_unbound(vertex, program, err)
                                                            : TC_CASE_ERROR;
}

/* Without __IPU__, a class may choose another width for the integers of its state or of an input.
 */
static bool suits_reference(const tc_member *member, const tc_field *field)
{
    if (member->type == TC_TYPE_COUNT || !(forms[member->form].kinds & 1u << field->kind))
        return false;
    if (member->form == TC_MEMBER_ARRAY &&
        member->size_bytes != tc_type_size(member->type) * count_values(field))
        return false;
    const bool is_copied =
        member->role == TC_MEMBER_STATE ||
        (member->role == TC_MEMBER_IN && member->row_layout == TC_MEMBER_NO_LAYOUT &&
         field->kind == TC_FIELD_POINTER);
    return member->type == field->type ||
           (is_copied && is_integer(member->type) && is_integer(field->type));
}

tc_case_state tc_poplar_adapt_reference(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    const tc_poplar_class *described = vertex->kernel->context;
    vertex->n_workers = tc_poplar_workers(described, program->device);
    for (tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        const tc_member *member = tc_poplar_member(described, f->name, TC_NOWHERE, NULL);
        f->is_optional = !member;
        if (member && f->kind == TC_FIELD_PARTS) {
            if (!pack(described, member, f, program->arena, err))
                return TC_CASE_ERROR;
        } else if (member && !suits_reference(member, f)) {
            tc_fail(err, TC_NOWHERE,
                    "compute() cannot be the reference, because '%s' has another type in %s when "
                    "it is compiled for the host; name a function in 'reference'",
                    f->name, described->name);
            return TC_CASE_ERROR;
        }
    }
    return list_unbound(vertex, program, err);
}

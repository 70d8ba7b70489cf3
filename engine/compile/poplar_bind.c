/* Builds a vertex's state: the object, never constructed; a metadata byte for each field; and then
 * each list's rows and each Vector's values, between fences that the checker watches. */
#include "engine/compile/packing.h"
#include "engine/compile/poplar_class.h"
#include "engine/host/c_state.h"

enum { FENCE_BYTES = 1024, STATE_ALIGN = 64 };

static bool is_list(const tc_member *member)
{
    return member->form == TC_MEMBER_ROWS || member->form == TC_MEMBER_ELEMENTS;
}

/* As a reference, a class gets its own copy of an input whose integers have another width on the
 * device. */
static bool has_own_copy(const tc_member *member, const tc_field *field)
{
    return field->kind == TC_FIELD_POINTER && field->span.tensor &&
           field->span.tensor->type != member->type;
}

static bool has_array_outside(const tc_member *member, const tc_field *field)
{
    return member &&
           (is_list(member) || member->form == TC_MEMBER_VALUES || has_own_copy(member, field));
}

static const tc_member *member_of(const tc_vertex *vertex, const tc_field *field)
{
    return field->is_optional
               ? NULL
               : tc_poplar_member(vertex->kernel->context, field->name, TC_NOWHERE, NULL);
}

typedef struct {
    size_t fence_start, start, end, fence_end;
} array_place;

static size_t count_array_bytes(const tc_member *member, const tc_field *field)
{
    if (field->packed)
        return field->packed->size_bytes;
    return tc_field_count_items(field) *
           (is_list(member) ? sizeof(tc_view) : tc_type_size(member->type));
}

static array_place place_array(size_t first_free, const tc_member *member, const tc_field *field)
{
    const size_t start = tc_round_up(first_free + FENCE_BYTES, STATE_ALIGN);
    const size_t end = start + count_array_bytes(member, field);
    return (array_place){first_free, start, end, end + FENCE_BYTES};
}

static size_t bytes_before_arrays(const tc_vertex *vertex)
{
    return tc_poplar_class_of(vertex->kernel)->size_bytes + vertex->n_fields;
}

static void add_unbound(tc_vertex *vertex, const char *name, size_t start, size_t end,
                        bool is_fence)
{
    vertex->unbound[vertex->n_unbound++] =
        (tc_unbound){name, start, end - start, .is_fence = is_fence};
}

/* The host loads bit-fields with their neighbours, even to store one, so they are not watched. */
static void list_members_without_fields(tc_vertex *vertex, tc_program *program)
{
    const tc_poplar_class *described = vertex->kernel->context;
    if (described->bit_field)
        tc_pack_note_zeroed(described->bit_field, described->name, program);
    for (const tc_member *m = described->members; m < described->members + described->n_members;
         m++) {
        if (tc_poplar_field(vertex, m))
            continue;
        if (m->form == TC_MEMBER_BIT_FIELD)
            tc_pack_note_zeroed(m->name, described->name, program);
        else
            add_unbound(vertex, m->name, m->offset, m->offset + m->size_bytes, false);
    }
}

bool tc_poplar_list_unbound(tc_vertex *vertex, tc_program *program)
{
    const tc_poplar_class *described = vertex->kernel->context;
    tc_arena *arena = program->arena;
    vertex->n_unbound = 0;
    vertex->unbound =
        TC_NEW(arena, tc_unbound,
               described->n_members + 2 * vertex->n_fields + tc_pack_count_gaps(vertex));
    if (!vertex->unbound)
        return false;
    list_members_without_fields(vertex, program);
    size_t first_free = bytes_before_arrays(vertex);
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        const tc_member *member = member_of(vertex, f);
        if (!has_array_outside(member, f)) {
            if (member && f->packed)
                tc_pack_watch_gaps(f->packed, member->offset, vertex, program);
            continue;
        }
        const array_place at = place_array(first_free, member, f);
        const size_t count = tc_field_count_items(f);
        const char *fence =
            tc_arena_printf(arena, "the %zu %s%s of '%s'", count, is_list(member) ? "row" : "value",
                            tc_plural(count), f->name);
        add_unbound(vertex, fence, at.fence_start, at.start, true);
        add_unbound(vertex, fence, at.end, at.fence_end, true);
        if (f->packed)
            tc_pack_watch_gaps(f->packed, at.start, vertex, program);
        first_free = at.fence_end;
    }
    if (arena->failed)
        return false;
    tc_pack_sort_unbound(vertex);
    return true;
}

/* The member may be wider than the field: a size_t, or an enum. */
static void write_values(const tc_member *member, const tc_field *field, void *values)
{
    if (field->packed) {
        tc_c_state_put_packed(field->packed, values);
        return;
    }
    for (size_t i = 0; i < tc_field_count_items(field); i++)
        tc_element_set(member->type, values, i, tc_field_value(field, i));
}

static void write_rows(const tc_field *field, uint8_t *origin, uint8_t *metadata, tc_view *rows)
{
    for (size_t i = 0; i < tc_field_count_items(field); i++) {
        const tc_span row =
            field->kind == TC_FIELD_ROWS
                ? field->rows[i]
                : (tc_span){field->span.tensor, field->span.block, field->span.offset + i, 1};
        rows[i] = (tc_view){tc_span_pointer(row, origin), metadata, (uint32_t)row.n_elems};
    }
}

static void write_member(const tc_member *member, const tc_field *field, uint8_t *origin,
                         uint8_t *object, uint8_t *metadata, void *array)
{
    if (member->layout == TC_MEMBER_NO_LAYOUT) {
        write_values(member, field, object + member->offset);
        return;
    }
    size_t n_spans;
    const tc_span *spans = tc_field_spans(field, &n_spans);
    *metadata = n_spans ? spans->tensor->metadata : 0;
    if (is_list(member))
        write_rows(field, origin, metadata, array);
    else if (has_own_copy(member, field))
        write_values(member,
                     &(tc_field){.kind = TC_FIELD_VALUES,
                                 .type = spans->tensor->type,
                                 .values = tc_span_pointer(*spans, origin),
                                 .n_values = spans->n_elems},
                     array);
    else if (array)
        write_values(member, field, array);
    const tc_view view = {array ? array : tc_span_pointer(field->span, origin), metadata,
                          (uint32_t)tc_field_count_items(field)};
    memcpy(object + member->offset, &view, sizeof view);
}

bool tc_poplar_bind(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena, tc_extent *state)
{
    const tc_poplar_class *described = vertex->kernel->context;
    const tc_unbound *last = vertex->n_unbound ? &vertex->unbound[vertex->n_unbound - 1] : NULL;
    size_t first_free = bytes_before_arrays(vertex);
    const size_t size_bytes = last && last->is_fence ? last->offset + last->size_bytes : first_free;
    const size_t align = TC_MAX(described->align, STATE_ALIGN);
    uint8_t *object = TC_NEW(arena, uint8_t, size_bytes + align);
    if (!object)
        return false;
    object += -(uintptr_t)object % align;
    for (size_t i = 0; i < vertex->n_fields; i++) {
        const tc_field *field = &vertex->fields[i];
        const tc_member *member = member_of(vertex, field);
        void *array = NULL;
        if (has_array_outside(member, field)) {
            const array_place at = place_array(first_free, member, field);
            array = object + at.start;
            first_free = at.fence_end;
        }
        if (member)
            write_member(member, field, origin, object, object + described->size_bytes + i, array);
    }
    *state = (tc_extent){(uintptr_t)object, (uintptr_t)object + size_bytes};
    return true;
}

/* Writes a vertex's fields into a struct, each at its natural alignment. */
#include "engine/host/c_state.h"

#include <tilecheck/kernel.h>

static size_t member_bytes(const tc_field *field, size_t pointer_bytes)
{
    if (field->kind == TC_FIELD_PARTS)
        return field->packed->size_bytes;
    if (field->kind == TC_FIELD_VALUE)
        return tc_type_size(field->type);
    return field->kind == TC_FIELD_ROWS ? 2 * pointer_bytes : pointer_bytes;
}

size_t tc_c_state_member_offset(const tc_field *field, size_t struct_bytes, size_t pointer_bytes)
{
    if (field->kind == TC_FIELD_PARTS)
        return field->packed->offset;
    const size_t align = field->kind == TC_FIELD_VALUE ? tc_type_size(field->type) : pointer_bytes;
    return (struct_bytes + align - 1) & ~(align - 1);
}

size_t tc_c_state_end(const tc_field *field, size_t struct_bytes, size_t pointer_bytes)
{
    const size_t end = tc_c_state_member_offset(field, struct_bytes, pointer_bytes) +
                       member_bytes(field, pointer_bytes);
    return TC_MAX(end, struct_bytes);
}

/* What a member points to, outside the struct. */
static size_t pointee_bytes(const tc_field *field)
{
    if (field->kind == TC_FIELD_ROWS)
        return field->n_rows * sizeof(tc_row);
    if (field->kind == TC_FIELD_VALUES)
        return tc_round_up(field->n_values * tc_type_size(field->type), 8);
    return 0;
}

void tc_c_state_put_packed(const tc_packed *packed, uint8_t *member)
{
    for (size_t i = 0; i < packed->size_bytes; i++)
        member[i] |= packed->bytes[i];
}

static void write_member(const tc_field *field, uint8_t *origin, void *member, void *pointee)
{
    switch (field->kind) {
    case TC_FIELD_POINTER:
        *(void **)member = tc_span_pointer(field->span, origin);
        break;
    case TC_FIELD_ROWS:
        *(tc_rows *)member = (tc_rows){(unsigned)field->n_rows, pointee};
        for (size_t i = 0; i < field->n_rows; i++)
            ((tc_row *)pointee)[i] =
                (tc_row){tc_span_pointer(field->rows[i], origin), (unsigned)field->rows[i].n_elems};
        break;
    case TC_FIELD_VALUE:
        tc_element_set(field->type, member, 0, field->bits);
        break;
    case TC_FIELD_VALUES:
        *(void **)member = pointee;
        if (field->n_values)
            memcpy(pointee, field->values, field->n_values * tc_type_size(field->type));
        break;
    case TC_FIELD_PARTS:
        tc_c_state_put_packed(field->packed, member);
        break;
    }
}

bool tc_c_state_bind(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena, tc_extent *state)
{
    const tc_field *const end = vertex->fields + vertex->n_fields;
    size_t struct_bytes = 0, extra_bytes = 0;
    for (const tc_field *field = vertex->fields; field < end; field++) {
        struct_bytes = tc_c_state_end(field, struct_bytes, sizeof(void *));
        extra_bytes += pointee_bytes(field);
    }
    struct_bytes = tc_round_up(struct_bytes, 8);
    uint8_t *bytes = TC_NEW(arena, uint8_t, struct_bytes + extra_bytes);
    if (!bytes)
        return false;
    uint8_t *pointee = bytes + struct_bytes;
    size_t offset = 0;
    for (const tc_field *field = vertex->fields; field < end; field++) {
        write_member(field, origin, bytes + tc_c_state_member_offset(field, offset, sizeof(void *)),
                     pointee);
        offset = tc_c_state_end(field, offset, sizeof(void *));
        pointee += pointee_bytes(field);
    }
    *state = (tc_extent){(uintptr_t)bytes, (uintptr_t)pointee};
    return true;
}

const tc_field *tc_c_state_find_pointer(const tc_vertex *vertex, tc_extent state,
                                        const void *pointer)
{
    const uint8_t *bytes = tc_extent_pointer(state);
    size_t offset = 0;
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        const uint8_t *member = bytes + tc_c_state_member_offset(f, offset, sizeof pointer);
        offset = tc_c_state_end(f, offset, sizeof pointer);
        if ((f->kind == TC_FIELD_POINTER || f->kind == TC_FIELD_VALUES) &&
            memcmp(member, &pointer, sizeof pointer) == 0)
            return f;
    }
    return NULL;
}

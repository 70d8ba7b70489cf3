#include "engine/ipu/vertex.h"

#include <tilecheck/kernel.h>

tc_span tc_span_block(tc_tensor *tensor, size_t block)
{
    if (!tensor || block >= tensor->n_blocks)
        return (tc_span){0};
    return (tc_span){.tensor = tensor, .block = block, .n_elems = tensor->blocks[block].n_elems};
}

uint32_t tc_span_address(tc_span span)
{
    return span.tensor->blocks[span.block].address +
           (uint32_t)span.offset * tc_type_size(span.tensor->type);
}

uint32_t tc_span_bytes(tc_span span)
{
    return (uint32_t)span.n_elems * tc_type_size(span.tensor->type);
}

uint8_t *tc_span_pointer(tc_span span, uint8_t *origin)
{
    return span.tensor ? origin + tc_span_address(span) : NULL;
}

tc_field tc_field_of_tensor(tc_tensor *tensor, tc_arena *arena)
{
    tc_field field = {.name = tensor->name, .kind = TC_FIELD_POINTER, .role = tensor->role};
    if (!tensor->has_rows) {
        field.span = tc_span_block(tensor, 0);
        return field;
    }
    tc_span *rows = TC_NEW(arena, tc_span, tensor->n_blocks);
    for (size_t i = 0; rows && i < tensor->n_blocks; i++)
        rows[field.n_rows++] = tc_span_block(tensor, i);
    field.kind = TC_FIELD_ROWS;
    field.rows = rows;
    return field;
}

const tc_span *tc_field_spans(const tc_field *field, size_t *n_spans)
{
    if (field->kind == TC_FIELD_ROWS) {
        *n_spans = field->n_rows;
        return field->rows;
    }
    *n_spans = field->kind == TC_FIELD_POINTER && field->span.tensor;
    return &field->span;
}

static size_t member_bytes(const tc_field *field)
{
    if (field->kind == TC_FIELD_VALUE)
        return tc_type_size(field->type);
    return field->kind == TC_FIELD_ROWS ? sizeof(tc_rows) : sizeof(void *);
}

static size_t member_offset(const tc_field *field, size_t struct_bytes)
{
    const size_t align = TC_MIN(member_bytes(field), 8);
    return (struct_bytes + align - 1) & ~(align - 1);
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
    }
}

bool tc_vertex_bind_struct(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena,
                           tc_extent *state)
{
    const tc_field *const end = vertex->fields + vertex->n_fields;
    size_t struct_bytes = 0, extra_bytes = 0;
    for (const tc_field *field = vertex->fields; field < end; field++) {
        struct_bytes = member_offset(field, struct_bytes) + member_bytes(field);
        extra_bytes += pointee_bytes(field);
    }
    struct_bytes = tc_round_up(struct_bytes, 8);
    uint8_t *bytes = TC_NEW(arena, uint8_t, struct_bytes + extra_bytes);
    if (!bytes)
        return false;
    uint8_t *pointee = bytes + struct_bytes;
    size_t offset = 0;
    for (const tc_field *field = vertex->fields; field < end; field++) {
        offset = member_offset(field, offset);
        write_member(field, origin, bytes + offset, pointee);
        offset += member_bytes(field);
        pointee += pointee_bytes(field);
    }
    *state = (tc_extent){(uintptr_t)bytes, (uintptr_t)pointee};
    return true;
}

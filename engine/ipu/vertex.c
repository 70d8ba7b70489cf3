/* Finds the addresses and spans behind a vertex's fields. */
#include "engine/ipu/vertex.h"

#include "engine/numeric/element.h"

tc_span tc_span_block(tc_tensor *tensor, size_t block)
{
    if (!tensor || block >= tensor->n_blocks)
        return (tc_span){0};
    return (tc_span){.tensor = tensor, .block = block, .n_elems = tensor->blocks[block].n_elems};
}

tc_span tc_span_from(tc_tensor *tensor, uint64_t first, uint64_t n_elems)
{
    size_t low = 0;
    for (size_t end = tensor->n_blocks; end - low > 1;) {
        const size_t middle = low + (end - low) / 2;
        if (tensor->blocks[middle].first <= first)
            low = middle;
        else
            end = middle;
    }
    const uint64_t offset = first - tensor->blocks[low].first;
    return (tc_span){tensor, low, offset, TC_MIN(n_elems, tensor->blocks[low].n_elems - offset)};
}

uint64_t tc_span_first(tc_span span)
{
    return span.tensor->blocks[span.block].first + span.offset;
}

uint32_t tc_span_promised_align(tc_span span)
{
    const tc_block *block = &span.tensor->blocks[span.block];
    const uint32_t offset_bytes = (uint32_t)span.offset * tc_type_size(span.tensor->type);
    /* Another vertex may raise the block's alignment, and that moves what is aligned by luck. */
    const uint32_t bits = block->align | (span.tensor->has_users_mapping && !block->has_chosen_skew
                                              ? block->skew | offset_bytes
                                              : block->skew + offset_bytes);
    return bits & -bits;
}

bool tc_span_align(tc_span span, uint32_t align)
{
    tc_block *block = &span.tensor->blocks[span.block];
    if (tc_span_promised_align(span) >= align)
        return true;
    if (block->has_chosen_skew || span.offset * tc_type_size(span.tensor->type) % align)
        return false;
    block->align = 2 * align;
    block->skew = align;
    return true;
}

tc_field tc_field_of_tensor(tc_tensor *tensor, tc_arena *arena)
{
    if (!tensor->has_rows)
        return (tc_field){.name = tensor->name,
                          .kind = TC_FIELD_POINTER,
                          .role = tensor->role,
                          .span = tc_span_block(tensor, 0)};
    tc_span *rows = TC_NEW(arena, tc_span, tensor->n_blocks);
    const size_t n_rows = rows ? tensor->n_blocks : 0;
    for (size_t i = 0; i < n_rows; i++)
        rows[i] = tc_span_block(tensor, i);
    return (tc_field){.name = tensor->name,
                      .kind = TC_FIELD_ROWS,
                      .role = tensor->role,
                      .n_rows = n_rows,
                      .rows = rows};
}

tc_tensor *tc_field_tensor(const tc_field *field)
{
    size_t n_spans;
    const tc_span *spans = tc_field_spans(field, &n_spans);
    return n_spans ? spans->tensor : NULL;
}

uint64_t tc_field_count_items(const tc_field *field)
{
    return field->kind == TC_FIELD_ROWS                         ? field->n_rows
           : field->kind == TC_FIELD_POINTER                    ? field->span.n_elems
           : field->kind == TC_FIELD_VALUES || field->is_vector ? field->n_values
                                                                : 1;
}

uint64_t tc_field_value(const tc_field *field, size_t index)
{
    return tc_element_extend(field->type, field->kind == TC_FIELD_VALUE
                                              ? field->bits
                                              : tc_element_get(field->type, field->values, index));
}

const tc_field *tc_vertex_find_field(const tc_vertex *vertex, const char *name)
{
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++)
        if (!f->is_optional && strcmp(f->name, name) == 0)
            return f;
    return NULL;
}

const char *tc_kernel_join_notes(const char *const *notes, size_t count, tc_arena *arena)
{
    const char *all = NULL;
    for (size_t i = 0; i < count; i++)
        if (notes[i])
            all = all ? tc_arena_printf(arena, "%s; %s", all, notes[i]) : notes[i];
    return all;
}

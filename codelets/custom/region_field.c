/* Turns each region into one span, and explains the tensor's mapping if it cannot. */
#include "codelets/custom/region_field.h"

#include "codelets/custom/region.h"
#include "codelets/custom/tensor_keys.h"

#include <inttypes.h>

static tc_phrase describe_block(tc_span span)
{
    const tc_block *block = &span.tensor->blocks[span.block];
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase,
                  "tile %" PRIu32 " holds the elements %" PRIu64 " to %" PRIu64 " of '%.80s'",
                  block->tile, block->first, block->first + block->n_elems - 1, span.tensor->name);
    return phrase;
}

static bool read_span(const tc_node *node, const tc_program *program, tc_span *span, tc_error *err)
{
    tc_region region;
    if (!tc_region_parse(node, tc_field_key_name(TC_KEY_OF), program, program->arena, &region, err))
        return false;
    *span = region.n_elems ? tc_region_span(&region, 0) : (tc_span){.tensor = region.tensor};
    if (span->n_elems == region.n_elems)
        return true;
    if (region.view.rank > 1 || region.view.strides[0] != 1)
        return tc_fail(
            err, node->at,
            "%.120s is not contiguous, so no pointer can lead to it; list its rows under "
            "'of', or copy it to a tensor of its own first",
            node->text);
    return tc_fail(err, node->at,
                   "%.120s lies on more than one tile, as %s; take less of it, or copy it to one "
                   "tile first",
                   node->text, describe_block(*span).text);
}

static bool check_span(const tc_value *keys, const tc_node *node, const tc_field *field,
                       tc_span span, tc_error *err)
{
    const tc_tensor *tensor = span.tensor;
    if (tensor->type != field->type || tensor->metadata != field->metadata)
        return tc_fail(err, node->at,
                       "%.120s has another type than the field '%.80s', which is %s; "
                       "make them agree",
                       node->text, field->name, tc_types[field->type].name);
    if (field->role != TC_ROLE_IN && tensor->role == TC_ROLE_IN)
        return tc_fail(
            err, node->at,
            "the field '%.80s' writes to '%.80s', whose role is in; make that tensor inout",
            field->name, tensor->name);
    const tc_value *align = &keys[TC_KEY_ALIGN];
    return !align->is_explicit || !span.n_elems || tc_span_align(span, (uint32_t)align->number) ||
           tc_fail(err, node->at,
                   "%.120s starts %" PRIu64
                   " bytes into its tile's part, so it cannot be aligned to "
                   "%s bytes; move its start",
                   node->text, span.offset * tc_type_size(tensor->type), align->text);
}

/* The first region gives the field what its keys leave out. */
static bool describe_field(const tc_value *keys, const tc_tensor *first, tc_field *field,
                           tc_error *err)
{
    const tc_value *role = &keys[TC_KEY_ROLE], *type = &keys[TC_KEY_TYPE];
    if (!role->is_set && !(first && first->role == TC_ROLE_IN))
        return tc_fail(
            err, keys[TC_KEY_NAME].at,
            "field '%.80s' needs 'role': in, out or inout, for what this vertex does with "
            "it",
            field->name);
    if (!first && !type->is_set)
        return tc_fail(err, keys[TC_KEY_NAME].at, "field '%.80s' has no rows, so it needs 'type'",
                       field->name);
    field->role = role->number == TC_ROLE_SCRATCH ? TC_ROLE_OUT : (tc_role)role->number;
    field->type = first && !type->is_explicit ? first->type : field->type;
    field->metadata = first ? first->metadata : 0;
    field->overread_bytes = (uint32_t)keys[TC_KEY_OVERREAD].number;
    return tc_tensor_keys_check_align(&keys[TC_KEY_ALIGN], err) &&
           tc_field_keys_refuse(keys, TC_KEY_FORMAT, TC_KEY_SCALE, "has its tensor's format", err);
}

bool tc_region_field(const tc_value *keys, tc_program *program, tc_field *field, tc_error *err)
{
    const tc_node *of = keys[TC_KEY_OF].node;
    if (!of)
        return tc_fail(
            err, keys[TC_KEY_NAME].at,
            "field '%.80s' needs 'of' to be a region of a tensor, or 'value' to be state",
            field->name);
    const bool has_rows = of->kind == TC_NODE_LIST;
    const size_t n_spans = has_rows ? of->n_items : 1;
    if (n_spans > TC_ROWS_MAX)
        return tc_fail(err, of->at, "%zu rows are more than the limit of %d", n_spans, TC_ROWS_MAX);
    tc_span *spans = has_rows ? TC_NEW(program->arena, tc_span, n_spans) : &field->span;
    if (!spans)
        return tc_fail_memory(err);
    field->kind = has_rows ? TC_FIELD_ROWS : TC_FIELD_POINTER;
    field->rows = has_rows ? spans : NULL;
    field->n_rows = has_rows ? n_spans : 0;
    for (size_t i = 0; i < n_spans; i++)
        if (!read_span(has_rows ? of->items[i] : of, program, &spans[i], err))
            return false;
    if (!describe_field(keys, n_spans ? spans->tensor : NULL, field, err))
        return false;
    for (size_t i = 0; i < n_spans; i++) {
        spans[i].tensor->is_interleaved |= keys[TC_KEY_INTERLEAVED].number != 0;
        if (!check_span(keys, has_rows ? of->items[i] : of, field, spans[i], err))
            return false;
    }
    return true;
}

uint32_t tc_region_fields_first_tile(const tc_vertex *vertex)
{
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(f, &n_spans);
        for (size_t i = 0; i < n_spans; i++)
            if (spans[i].n_elems)
                return tc_span_tile(spans[i]);
    }
    return 0;
}

/* A block of its own, so that any access through the pointer meets a guard. */
static size_t find_empty_block(tc_program *program, tc_tensor *tensor, uint32_t tile)
{
    for (size_t i = tensor->n_blocks; i-- > 0 && !tensor->blocks[i].n_elems;)
        if (tensor->blocks[i].tile == tile)
            return i;
    tc_program_add_block(program, tensor, tc_block_weakest(tile, 0, sizeof(uint64_t)));
    return tensor->n_blocks - 1;
}

static bool settle(tc_span *span, const tc_field *field, const tc_vertex *vertex,
                   tc_program *program, tc_error *err)
{
    if (!span->n_elems)
        span->block = find_empty_block(program, span->tensor, vertex->tile);
    tc_block_allow_overread(&span->tensor->blocks[span->block], field->overread_bytes);
    if (program->arena->failed)
        return tc_fail_memory(err);
    return tc_span_tile(*span) == vertex->tile ||
           tc_fail(err, field->at,
                   "the region of '%.80s' is not on tile %" PRIu32 ", where its vertex is, as %s; "
                   "move the vertex, or copy the region there first",
                   field->name, vertex->tile, describe_block(*span).text);
}

bool tc_region_fields_settle(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    for (tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        if (f->kind == TC_FIELD_POINTER && !settle(&f->span, f, vertex, program, err))
            return false;
        if (f->kind != TC_FIELD_ROWS)
            continue;
        tc_span *rows = tc_arena_copy(program->arena, f->rows, f->n_rows * sizeof *rows);
        if (!(f->rows = rows))
            return tc_fail_memory(err);
        for (size_t i = 0; i < f->n_rows; i++)
            if (!settle(&rows[i], f, vertex, program, err))
                return false;
    }
    return true;
}

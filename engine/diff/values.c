/* Walks a tensor chunk by chunk. It compares elements where both traces keep them, and hashes where
 * they do not. */
#include "engine/diff/values.h"

#include "engine/diff/author.h"
#include "engine/numeric/element.h"

static size_t bytes_of_piece(const tc_value_tally *t, uint64_t number)
{
    return TC_MIN(tc_record_tensor_bytes(t->tensor) - number * t->piece_bytes, t->piece_bytes);
}

void tc_tally_piece(tc_value_tally *t, uint64_t number, const uint8_t *a, const uint8_t *b)
{
    const tc_record_tensor *tensor = t->tensor;
    const uint32_t size = tc_type_size(tensor->type);
    const size_t size_bytes = bytes_of_piece(t, number);
    if ((!a || !b) && t->n_unseen++ == 0)
        t->first_unseen = number;
    if (!a || !b || memcmp(a, b, size_bytes) == 0)
        return;
    const size_t n_elems = size_bytes / size;
    for (size_t i = 0; i < n_elems && t->n_elems == 0; i++) {
        uint64_t was = tc_element_get(tensor->type, a, i), now = tc_element_get(tensor->type, b, i);
        if (t->by_bits ? was == now : tc_record_elements_match(tensor, was, now))
            continue;
        t->first = number * (t->piece_bytes / size) + i;
        t->a_bits = was;
        t->b_bits = now;
        break;
    }
    const tc_element_differences found =
        tc_elements_compare(tensor->type, a, b, n_elems, t->by_bits || tensor->is_copied);
    t->n_elems += found.count;
    t->max_distance = TC_MAX(t->max_distance, found.max_distance);
}

static uint64_t chunk_hash(const tc_record_tensor *tensor, const tc_record_bytes *values, size_t i)
{
    if (!values->whole)
        return values->chunks[i].hash;
    return tc_hash_short(tc_record_chunk(values, i), tc_record_chunk_bytes(tensor, i), 0);
}

/* A failing chunk keeps what was expected of it. If the other run has just that, it stands in. */
static const uint8_t *find_chunk(const tc_record_tensor *tensor, const tc_record_bytes *values,
                                 const tc_record_tensor *other, size_t i)
{
    const uint8_t *bytes = tc_record_chunk(values, i);
    if (!bytes && tc_record_chunk(&other->expected, i) &&
        chunk_hash(other, &other->expected, i) == chunk_hash(tensor, values, i))
        return tc_record_chunk(&other->expected, i);
    return bytes;
}

static tc_value_tally tally_values(tc_change_kind kind, const tc_record_tensor *a,
                                   const tc_record_tensor *b)
{
    const tc_record_bytes *was = kind == TC_CHANGE_INPUTS ? &a->initial : tc_record_last_values(a);
    const tc_record_bytes *now = kind == TC_CHANGE_INPUTS ? &b->initial : tc_record_last_values(b);
    tc_value_tally t = {
        .tensor = b, .piece_bytes = TC_CHUNK_BYTES, .by_bits = kind != TC_CHANGE_RESULTS};
    if (!tc_record_has_values(was) || !tc_record_has_values(now))
        return t;
    for (size_t i = 0; i < tc_ceil_div(tc_record_tensor_bytes(b), TC_CHUNK_BYTES); i++) {
        const uint8_t *a_bytes = find_chunk(a, was, b, i), *b_bytes = find_chunk(b, now, a, i);
        if ((a_bytes && b_bytes) || chunk_hash(a, was, i) != chunk_hash(b, now, i))
            tc_tally_piece(&t, i, a_bytes, b_bytes);
    }
    return t;
}

static tc_origin element_origin(const tc_record *record, const tc_record_tensor *tensor,
                                uint64_t index)
{
    const uint64_t offset = index * tc_type_size(tensor->type);
    const tc_block *block = tc_record_block_of(tensor, index);
    if (!block)
        return TC_NO_ORIGIN;
    tc_origin origin = tc_record_last_store(record, tensor, block, (int64_t)offset);
    if (tensor->authors)
        origin.worker = tc_author_worker(tensor->authors[offset]);
    return origin;
}

static tc_origin origin_in_step(const tc_record *record, const tc_record_tensor *tensor,
                                uint64_t index, int64_t step)
{
    tc_record so_far = *record;
    so_far.outcome.n_steps = (size_t)step + 1;
    const tc_block *block = tc_record_block_of(tensor, index);
    const tc_origin origin =
        block ? tc_record_last_store(&so_far, tensor, block,
                                     (int64_t)(index * tc_type_size(tensor->type)))
              : TC_NO_ORIGIN;
    return (tc_origin){step, origin.tile, origin.step == step ? origin.worker : -1};
}

static void add_element_change(tc_changes *changes, tc_change_kind kind, const tc_value_tally *t,
                               int64_t step)
{
    const tc_record_tensor *tensor = t->tensor;
    tc_change change = tc_change_of(kind, TC_CHANGED_ELEMENT);
    if (step >= 0)
        change.origin = origin_in_step(changes->b, tensor, t->first, step);
    else if (kind != TC_CHANGE_INPUTS)
        change.origin = element_origin(changes->b, tensor, t->first);
    change.tensor = tensor;
    change.has_index = true;
    change.index = (int64_t)(tensor->piece_start + t->first);
    change.count = t->n_elems;
    change.element.a = t->a_bits;
    change.element.b = t->b_bits;
    change.element.distance = tc_element_distance(tensor->type, t->a_bits, t->b_bits);
    change.element.max_distance = t->max_distance;
    change.element.may_be_more = t->n_unseen > 0;
    tc_changes_add(changes, &change);
}

static void add_chunk_change(tc_changes *changes, tc_change_kind kind, const tc_value_tally *t,
                             int64_t step)
{
    const tc_record_tensor *tensor = t->tensor;
    const uint32_t size = tc_type_size(tensor->type);
    const uint64_t first = tensor->piece_start + t->first_unseen * (t->piece_bytes / size);
    tc_change change = tc_change_of(kind, TC_CHANGED_CHUNKS);
    change.origin.step = step;
    change.tensor = tensor;
    change.chunks.n_chunks = t->n_unseen;
    change.chunks.first_index = first;
    change.chunks.last_index = first + bytes_of_piece(t, t->first_unseen) / size - 1;
    tc_changes_add(changes, &change);
}

bool tc_tally_report(tc_changes *changes, tc_change_kind kind, const tc_value_tally *t,
                     int64_t step)
{
    if (t->n_elems > 0)
        add_element_change(changes, kind, t, step);
    if (t->n_unseen > 0)
        add_chunk_change(changes, kind, t, step);
    return t->n_elems > 0 || t->n_unseen > 0;
}

bool tc_tensors_have_same_layout(const tc_record_tensor *a, const tc_record_tensor *b)
{
    return a->type == b->type && (a->type != TC_QUARTER || a->metadata == b->metadata) &&
           a->n_elems == b->n_elems && a->rank == b->rank &&
           memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

bool tc_compare_values(tc_changes *changes, tc_change_kind kind, const tc_record_tensor *a,
                       const tc_record_tensor *b)
{
    if (!tc_tensors_have_same_layout(a, b)) {
        tc_change change = tc_change_of(kind, TC_CHANGED_LAYOUT);
        change.tensor = b;
        change.layout.a = a;
        change.layout.b = b;
        tc_changes_add(changes, &change);
        return true;
    }
    const tc_value_tally t = tally_values(kind, a, b);
    return tc_tally_report(changes, kind, &t, -1);
}

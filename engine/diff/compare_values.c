/* The values of a tensor, and its guards, in two records. */
#include "engine/diff/compare.h"
#include "engine/ipu/machine.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

typedef struct {
    bool wants_first_only;
    uint64_t n_elems, first, a_bits, b_bits, max_distance;
    uint64_t n_unseen, first_unseen; /* chunks that differ, but of which a side has only a hash */
} tally;

static void tally_elements(const tc_record_tensor *tensor, bool by_bits, size_t chunk,
                           const uint8_t *a, const uint8_t *b, tally *t)
{
    const uint32_t size = tc_type_size(tensor->type);
    const size_t size_bytes = tc_record_chunk_bytes(tensor, chunk);
    if (memcmp(a, b, size_bytes) == 0)
        return;
    for (size_t i = 0; i < size_bytes / size && !(t->wants_first_only && t->n_elems); i++) {
        uint64_t was = tc_element_get(tensor->type, a, i), now = tc_element_get(tensor->type, b, i);
        if (by_bits ? was == now : tc_record_elements_match(tensor, was, now))
            continue;
        if (t->n_elems++ == 0) {
            t->first = chunk * (TC_CHUNK_BYTES / size) + i;
            t->a_bits = was;
            t->b_bits = now;
        }
        t->max_distance = TC_MAX(t->max_distance, tc_element_distance(tensor->type, was, now));
    }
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

static tally tally_values(const tc_comparison *c, tc_change_kind kind, const tc_record_tensor *a,
                          const tc_record_tensor *b)
{
    const tc_record_bytes *was = kind == TC_CHANGE_INPUTS ? &a->initial : tc_record_last_values(a);
    const tc_record_bytes *now = kind == TC_CHANGE_INPUTS ? &b->initial : tc_record_last_values(b);
    tally t = {.wants_first_only = c->changes->is_terse};
    if (!tc_record_has_values(was) || !tc_record_has_values(now))
        return t;
    for (size_t i = 0; i < tc_ceil_div(tc_record_tensor_bytes(b), TC_CHUNK_BYTES); i++) {
        const uint8_t *a_bytes = find_chunk(a, was, b, i), *b_bytes = find_chunk(b, now, a, i);
        if (a_bytes && b_bytes)
            tally_elements(b, kind != TC_CHANGE_RESULTS, i, a_bytes, b_bytes, &t);
        else if (chunk_hash(a, was, i) != chunk_hash(b, now, i) && t.n_unseen++ == 0)
            t.first_unseen = i;
    }
    return t;
}

static tc_phrase phrase_distance(tc_type type, uint64_t distance)
{
    if (tc_types[type].type_class == TC_FLOATING && distance == UINT64_MAX)
        return (tc_phrase){"NaN against a number"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "%" PRIu64, distance);
    if (tc_types[type].type_class == TC_FLOATING)
        tc_phrase_add(&phrase, " ULP%s", tc_plural(distance));
    return phrase;
}

static int32_t worker_of(uint8_t author)
{
    return author >= TC_BY_WORKER ? author % TC_BY_WORKER : -1;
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
        origin.worker = worker_of(tensor->authors[offset]);
    return origin;
}

static void add_element_change(const tc_comparison *c, tc_change change, const tc_record_tensor *a,
                               const tc_record_tensor *b, const tally *t)
{
    if (change.kind != TC_CHANGE_INPUTS)
        change.origin = element_origin(c->b, b, t->first);
    if (c->changes->is_terse) {
        tc_changes_add(c->changes, change, "%s", b->name);
        return;
    }
    tc_element_text was = tc_element_describe(a->type, a->metadata, t->a_bits);
    tc_element_text now = tc_element_describe(b->type, b->metadata, t->b_bits);
    change.a = was.text;
    change.b = now.text;
    change.has_index = change.has_distance = true;
    change.index = (int64_t)(b->piece_start + t->first);
    change.count = t->n_elems;
    change.distance = tc_element_distance(b->type, t->a_bits, t->b_bits);
    change.max_distance = t->max_distance;

    tc_phrase where = tc_phrase_origin(c->b, change.origin), extent = {""};
    tc_phrase_add(&extent, "%s%" PRIu64 " of %" PRIu64 " element%s differ%s",
                  t->n_unseen ? "at least " : "", t->n_elems, b->n_elems, tc_plural(b->n_elems),
                  t->n_elems == 1 ? "s" : "");
    if (t->n_elems > 1)
        tc_phrase_add(&extent, ", largest distance %s",
                      phrase_distance(b->type, t->max_distance).text);
    tc_changes_add(c->changes, change, "%s%s%s%s: %s -> %s, distance %s; %s", where.text,
                   where.text[0] ? ": " : "", change.kind == TC_CHANGE_GUARDS ? "the input " : "",
                   tc_phrase_element(b, t->first).text, was.text, now.text,
                   phrase_distance(b->type, change.distance).text, extent.text);
}

static void add_chunk_change(const tc_comparison *c, tc_change change,
                             const tc_record_tensor *tensor, const tally *t)
{
    const uint32_t size = tc_type_size(tensor->type);
    uint64_t first = tensor->piece_start + t->first_unseen * (TC_CHUNK_BYTES / size);
    tc_changes_add(c->changes, change,
                   "%s differs in %" PRIu64 " chunk%s kept only as hashes, first within %s[%" PRIu64
                   "..%" PRIu64 "]; for the values, make both runs with --trace-level full",
                   tensor->name, t->n_unseen, tc_plural(t->n_unseen), tensor->name, first,
                   first + tc_record_chunk_bytes(tensor, t->first_unseen) / size - 1);
}

static bool has_same_layout(const tc_record_tensor *a, const tc_record_tensor *b)
{
    return a->type == b->type && (a->type != TC_QUARTER || a->metadata == b->metadata) &&
           a->n_elems == b->n_elems && a->rank == b->rank &&
           memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

bool tc_compare_values(const tc_comparison *c, tc_change_kind kind, const tc_record_tensor *a,
                       const tc_record_tensor *b)
{
    tc_change change = tc_change_of(kind);
    change.tensor = b->name;
    if (!has_same_layout(a, b)) {
        tc_phrase was = tc_phrase_layout(a), now = tc_phrase_layout(b);
        change.a = was.text;
        change.b = now.text;
        tc_changes_add(c->changes, change, "%s: %s -> %s", b->name, was.text, now.text);
        return true;
    }
    tally t = tally_values(c, kind, a, b);
    if (t.n_elems > 0)
        add_element_change(c, change, a, b, &t);
    if (t.n_unseen > 0)
        add_chunk_change(c, change, b, &t);
    return t.n_elems > 0 || t.n_unseen > 0;
}

/* One block's guards on one side. */
typedef struct {
    const tc_record *record;
    const tc_record_tensor *tensor;
    const tc_record_guard *guard; /* NULL: they are intact */
    const uint8_t *intact;
    int64_t before, after;
} guard_view;

enum { INTACT = -1 };

static guard_view view_guards(const tc_record *record, const tc_record_tensor *tensor,
                              const tc_record_guard *guard, tc_arena *arena)
{
    const tc_block *block = guard ? &tensor->blocks[guard->block] : NULL;
    const uint8_t *intact = block ? tc_record_intact_guards(tensor, block, arena) : NULL;
    if (!intact)
        return (guard_view){.record = record, .tensor = tensor};
    return (guard_view){record, tensor, guard, intact, block->guard_before, block->guard_after};
}

/* Offset 0 is the first byte past the block's end, and -1 the last before its start. */
static int guard_byte(const guard_view *view, int64_t offset)
{
    if (!view->guard || offset < -view->before || offset >= view->after)
        return INTACT;
    int64_t at = view->before + offset;
    return view->guard->bytes[at] == view->intact[at] ? INTACT : view->guard->bytes[at];
}

static tc_phrase phrase_guard_byte(int byte)
{
    if (byte == INTACT)
        return (tc_phrase){"intact"};
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase, "overwritten with 0x%02x", (unsigned)byte);
    return phrase;
}

static void add_guard_change(const tc_comparison *c, const guard_view *a, const guard_view *b,
                             int64_t offset, uint64_t n_bytes)
{
    const guard_view *blamed = guard_byte(b, offset) != INTACT ? b : a;
    if (!blamed->guard)
        return;
    const tc_record_tensor *tensor = blamed->tensor;
    const tc_block *block = &tensor->blocks[blamed->guard->block];
    const int64_t size = tc_type_size(tensor->type);
    const int64_t edge = (int64_t)(block->first + (offset < 0 ? 0 : block->n_elems));
    tc_phrase was = phrase_guard_byte(guard_byte(a, offset));
    tc_phrase now = phrase_guard_byte(guard_byte(b, offset));

    tc_change change = tc_change_of(TC_CHANGE_GUARDS);
    change.origin = tc_record_last_store(blamed->record, tensor, block, edge * size + offset);
    change.origin.worker = worker_of(blamed->guard->authors[blamed->before + offset]);
    change.tensor = tensor->name;
    change.has_index = tensor->is_in_order;
    change.index = edge + (offset < 0 ? offset - size + 1 : offset) / size;
    change.a = was.text;
    change.b = now.text;
    change.count = n_bytes;

    tc_phrase place = {""};
    tc_phrase_add(&place, "byte %" PRId64 " %s %s", offset,
                  offset < 0 ? "from the start of" : "past the end of", tensor->name);
    if (tensor->n_blocks > 1)
        tc_phrase_add(&place, " %s %zu", tensor->has_rows ? "row" : "region", blamed->guard->block);
    else if (change.has_index)
        tc_phrase_add(&place, " (%s[%" PRId64 "])", tensor->name, change.index);
    tc_changes_add(c->changes, change, "%s: %s: %s -> %s; %" PRIu64 " byte%s differ%s",
                   tc_phrase_origin(blamed->record, change.origin).text, place.text, was.text,
                   now.text, n_bytes, tc_plural(n_bytes), n_bytes == 1 ? "s" : "");
}

bool tc_compare_guards(const tc_comparison *c, const tc_record_tensor *a, const tc_record_tensor *b)
{
    guard_view first_a = {0}, first_b = {0};
    int64_t first_offset = 0;
    uint64_t n_bytes = 0;
    for (size_t i = 0, j = 0; i < a->n_guards || j < b->n_guards;) {
        size_t a_block = i < a->n_guards ? a->guards[i].block : SIZE_MAX;
        size_t b_block = j < b->n_guards ? b->guards[j].block : SIZE_MAX;
        tc_arena *arena = c->changes->arena;
        guard_view was = view_guards(c->a, a, a_block <= b_block ? &a->guards[i++] : NULL, arena);
        guard_view now = view_guards(c->b, b, b_block <= a_block ? &b->guards[j++] : NULL, arena);
        for (int64_t at = -TC_MAX(was.before, now.before); at < TC_MAX(was.after, now.after);
             at++) {
            if (guard_byte(&was, at) != guard_byte(&now, at) && n_bytes++ == 0) {
                first_a = was;
                first_b = now;
                first_offset = at;
            }
        }
    }
    if (n_bytes > 0)
        add_guard_change(c, &first_a, &first_b, first_offset, n_bytes);
    return n_bytes > 0;
}

/* The accesses and exchange events of two records, step by step. */
#include "engine/diff/align.h"
#include "engine/diff/compare.h"

#include <inttypes.h>
#include <stdlib.h>

enum { KEY_FIELDS = 8, OWNER_FIELDS = 4, RANGES_NAMED = 3 };

/* A range or an event as numbers to sort by, which mean the same in both records. A range's first
 * OWNER_FIELDS say who read or wrote which tensor. */
typedef struct {
    int64_t key[KEY_FIELDS];
    size_t number; /* in its step */
} item;

typedef struct {
    size_t n_items;
    item *items;
    uint64_t n_dropped, dropped_hash;
} item_set;

typedef struct {
    item_set ranges, events;
} step_items;

/* One record's steps, ready to compare. */
typedef struct {
    const tc_record *record;
    step_items *steps;
    tc_step_key *keys;
} side;

static int compare_fields(const item *a, const item *b, size_t n_fields)
{
    for (size_t i = 0; i < n_fields; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static int compare_items(const void *a, const void *b)
{
    return compare_fields(a, b, KEY_FIELDS);
}

static uint64_t hash_text(const char *text)
{
    return tc_hash_short(text, strlen(text), 0);
}

static uint64_t sort_and_hash(const item_set *set, uint64_t hash)
{
    qsort(set->items, set->n_items, sizeof *set->items, compare_items);
    for (size_t i = 0; i < set->n_items; i++)
        hash = tc_hash_short(set->items[i].key, sizeof set->items[i].key, hash);
    return hash ^ set->dropped_hash;
}

static bool gather_step(const tc_record *record, const tc_step_outcome *step, tc_arena *arena,
                        step_items *out)
{
    out->ranges = (item_set){step->n_ranges, TC_NEW(arena, item, step->n_ranges),
                             step->n_dropped_ranges, step->dropped_ranges_hash};
    out->events = (item_set){step->n_events, TC_NEW(arena, item, step->n_events),
                             step->n_dropped_events, step->dropped_events_hash};
    if (!out->ranges.items || !out->events.items)
        return false;
    for (size_t i = 0; i < step->n_ranges; i++) {
        const tc_range *r = &step->ranges[i];
        int64_t tensor = (int64_t)(hash_text(record->tensors[r->tensor].name) >> 1);
        /* Writes sort before reads: they are the likelier to matter. */
        out->ranges.items[i] = (item){{r->tile, r->worker, !r->is_write, tensor, r->start,
                                       r->length, r->count > 1 ? r->stride : 0, r->count},
                                      i};
    }
    for (size_t i = 0; i < step->n_events; i++) {
        const tc_event *e = &step->events[i];
        out->events.items[i] =
            (item){{e->cycle, e->tile, e->kind, e->peer, e->address, e->n_words, e->peer_cycle}, i};
    }
    return true;
}

static bool gather(const tc_record *record, tc_arena *arena, side *out)
{
    const size_t n_steps = record->outcome.n_steps;
    *out = (side){record, TC_NEW(arena, step_items, n_steps), TC_NEW(arena, tc_step_key, n_steps)};
    if (!out->steps || !out->keys)
        return false;
    for (size_t i = 0; i < n_steps; i++) {
        const tc_step_outcome *step = &record->outcome.steps[i];
        step_items *items = &out->steps[i];
        if (!gather_step(record, step, arena, items))
            return false;
        out->keys[i] =
            (tc_step_key){step->kind, hash_text(step->name),
                          sort_and_hash(&items->events, sort_and_hash(&items->ranges, 0))};
    }
    return true;
}

/* Leaves in each set only what the other lacks. */
static void drop_common(item_set *a, item_set *b)
{
    size_t i = 0, j = 0, n_a = 0, n_b = 0;
    while (i < a->n_items || j < b->n_items) {
        int order = i == a->n_items   ? 1
                    : j == b->n_items ? -1
                                      : compare_items(&a->items[i], &b->items[j]);
        if (order < 0)
            a->items[n_a++] = a->items[i];
        if (order > 0)
            b->items[n_b++] = b->items[j];
        i += order <= 0;
        j += order >= 0;
    }
    a->n_items = n_a;
    b->n_items = n_b;
}

/* What is left of one step on one side. */
typedef struct {
    const tc_record *record;
    const tc_step_outcome *step;
    item_set set;
} leftover;

static const leftover *having_first(const leftover *a, const leftover *b)
{
    if (a->set.n_items == 0 || b->set.n_items == 0)
        return a->set.n_items > 0 ? a : b;
    return compare_items(a->set.items, b->set.items) < 0 ? a : b;
}

static const tc_range *owned_range(const leftover *r, size_t i, const item *owner)
{
    bool is_owned =
        i < r->set.n_items && compare_fields(&r->set.items[i], owner, OWNER_FIELDS) == 0;
    return is_owned ? &r->step->ranges[r->set.items[i].number] : NULL;
}

static tc_phrase phrase_ranges(const leftover *r, const item *owner)
{
    tc_phrase phrase = {""};
    const tc_range *range;
    size_t i = 0;
    for (; i < RANGES_NAMED && (range = owned_range(r, i, owner)); i++)
        tc_phrase_add(&phrase, "%s%s", i ? " and " : "",
                      tc_phrase_range(&r->record->tensors[range->tensor], range).text);
    if (owned_range(r, i, owner))
        tc_phrase_add(&phrase, " and more");
    return i > 0 ? phrase : (tc_phrase){"(none)"};
}

/* The first byte that just one of two unequal ranges covers. */
static int64_t first_unshared_byte(const tc_range *a, const tc_range *b)
{
    if (a->start != b->start)
        return TC_MIN(a->start, b->start);
    if (a->length != b->length)
        return a->start + TC_MIN(a->length, b->length);
    if (a->count > 1 && b->count > 1 && a->stride != b->stride)
        return a->start + TC_MIN(a->stride, b->stride);
    const tc_range *longer = a->count > b->count ? a : b;
    return (int64_t)((uint64_t)a->start + (uint64_t)TC_MIN(a->count, b->count) * longer->stride);
}

static void add_range_change(const tc_comparison *c, tc_change change, const leftover *a,
                             const leftover *b)
{
    const leftover *first = having_first(a, b);
    const item *owner = first->set.items;
    const tc_range *range = &first->step->ranges[owner->number];
    const tc_range *rival = owned_range(first == a ? b : a, 0, owner);
    const tc_record_tensor *tensor = &first->record->tensors[range->tensor];
    const int64_t size = tc_type_size(tensor->type);
    const int64_t byte = rival ? first_unshared_byte(range, rival) : range->start;

    tc_phrase was = phrase_ranges(a, owner), now = phrase_ranges(b, owner);
    change.origin.tile = (int32_t)range->tile;
    change.origin.worker = (int32_t)range->worker;
    change.tensor = tensor->name;
    change.has_index = tensor->is_in_order;
    change.index = byte / size - (byte % size < 0);
    change.a = was.text;
    change.b = now.text;
    tc_changes_add(c->changes, change, "%s: %s %s -> %s; %" PRIu64 " range%s differ%s",
                   tc_phrase_origin(c->b, change.origin).text, range->is_write ? "writes" : "reads",
                   was.text, now.text, change.count, tc_plural(change.count),
                   change.count == 1 ? "s" : "");
}

/* The earliest event left that is of this kind and on this tile. */
static tc_phrase phrase_event_like(const leftover *r, const tc_event *like)
{
    for (size_t i = 0; i < r->set.n_items; i++) {
        const tc_event *event = &r->step->events[r->set.items[i].number];
        if (event->tile == like->tile && event->kind == like->kind) {
            tc_phrase phrase = {""};
            tc_phrase_add(&phrase, "in cycle %" PRId64 " %s", event->cycle,
                          tc_phrase_event(event).text);
            return phrase;
        }
    }
    return (tc_phrase){"(no such event)"};
}

static void add_event_change(const tc_comparison *c, tc_change change, const leftover *a,
                             const leftover *b)
{
    const leftover *first = having_first(a, b);
    const tc_event *event = &first->step->events[first->set.items->number];
    tc_phrase was = phrase_event_like(a, event), now = phrase_event_like(b, event);
    tc_phrase where = tc_phrase_origin(c->b, change.origin);
    change.origin.tile = (int32_t)event->tile;
    change.a = was.text;
    change.b = now.text;
    tc_changes_add(c->changes, change, "%s: %s -> %s; %" PRIu64 " event%s differ%s", where.text,
                   was.text, now.text, change.count, tc_plural(change.count),
                   change.count == 1 ? "s" : "");
}

static void compare_sets(const tc_comparison *c, tc_change_kind kind, leftover a, leftover b)
{
    tc_change change = tc_change_of(kind);
    change.origin.step = b.step - c->b->outcome.steps;
    drop_common(&a.set, &b.set);
    change.count = TC_MAX(a.set.n_items, b.set.n_items);
    if (change.count > 0)
        (kind == TC_CHANGE_ACCESSES ? add_range_change : add_event_change)(c, change, &a, &b);
    else if (a.set.n_dropped != b.set.n_dropped || a.set.dropped_hash != b.set.dropped_hash)
        tc_changes_add(c->changes, change,
                       "%s: a difference among the %" PRIu64 " %s past those that a trace keeps",
                       tc_phrase_origin(c->b, change.origin).text,
                       TC_MAX(a.set.n_dropped, b.set.n_dropped),
                       kind == TC_CHANGE_ACCESSES ? "ranges" : "events");
}

static void compare_pair(const tc_comparison *c, const side *a, size_t i, const side *b, size_t j)
{
    const tc_step_outcome *was = &c->a->outcome.steps[i], *now = &c->b->outcome.steps[j];
    compare_sets(c, TC_CHANGE_ACCESSES, (leftover){c->a, was, a->steps[i].ranges},
                 (leftover){c->b, now, b->steps[j].ranges});
    compare_sets(c, TC_CHANGE_EXCHANGE, (leftover){c->a, was, a->steps[i].events},
                 (leftover){c->b, now, b->steps[j].events});
}

static void add_lone_step(const tc_comparison *c, const tc_record *record, size_t number)
{
    const tc_step_outcome *step = &record->outcome.steps[number];
    tc_change change =
        tc_change_of(step->kind == TC_STEP_COMPUTE ? TC_CHANGE_ACCESSES : TC_CHANGE_EXCHANGE);
    change.origin.step = (int64_t)number;
    *(record == c->a ? &change.a : &change.b) = step->name;
    tc_changes_add(c->changes, change, "%s: only %s has this %s step",
                   tc_phrase_origin(record, change.origin).text, record == c->a ? "A" : "B",
                   tc_step_kind_names[step->kind]);
}

void tc_compare_steps(const tc_comparison *c)
{
    tc_arena *arena = c->changes->arena;
    const size_t n_a = c->a->outcome.n_steps, n_b = c->b->outcome.n_steps;
    side a, b;
    if (!gather(c->a, arena, &a) || !gather(c->b, arena, &b))
        return;
    const size_t *partners = tc_align_steps(a.keys, n_a, b.keys, n_b, arena);
    if (!partners)
        return;
    size_t j = 0;
    for (size_t i = 0; i < n_a; i++) {
        if (partners[i] == TC_UNPAIRED) {
            add_lone_step(c, c->a, i);
            continue;
        }
        while (j < partners[i])
            add_lone_step(c, c->b, j++);
        compare_pair(c, &a, i, &b, j++);
    }
    while (j < n_b)
        add_lone_step(c, c->b, j++);
}

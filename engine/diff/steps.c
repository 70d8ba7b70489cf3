/* Turns each step's ranges and events into sorted sets, pairs the steps, and reports the first item
 * of a set that the other run lacks. */
#include "engine/diff/steps.h"

#include "engine/diff/align.h"
#include "engine/diff/pages.h"

#include <stdlib.h>

enum { KEY_FIELDS = 8, OWNER_FIELDS = 4 };

/* A range or an event as numbers to sort by, which mean the same in both records. A range's first
 * OWNER_FIELDS say who read or wrote which tensor. */
typedef struct {
    int64_t key[KEY_FIELDS];
    size_t number; /* in its step */
} step_item;

typedef struct {
    size_t n_items;
    step_item *items;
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
} sorted_steps;

static int compare_fields(const step_item *a, const step_item *b, size_t n_fields)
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
    out->ranges = (item_set){step->n_ranges, TC_NEW(arena, step_item, step->n_ranges),
                             step->n_dropped_ranges, step->dropped_ranges_hash};
    out->events = (item_set){step->n_events, TC_NEW(arena, step_item, step->n_events),
                             step->n_dropped_events, step->dropped_events_hash};
    if (!out->ranges.items || !out->events.items)
        return false;
    for (size_t i = 0; i < step->n_ranges; i++) {
        const tc_range *r = &step->ranges[i];
        int64_t tensor = (int64_t)(tc_hash_text(record->tensors[r->tensor].name, 0) >> 1);
        /* Writes sort before reads: they are the likelier to matter. */
        out->ranges.items[i] = (step_item){{r->tile, r->worker, !r->is_write, tensor, r->start,
                                            r->length, r->count > 1 ? r->stride : 0, r->count},
                                           i};
    }
    for (size_t i = 0; i < step->n_events; i++) {
        const tc_event *e = &step->events[i];
        out->events.items[i] = (step_item){
            {e->cycle, e->tile, e->kind, e->peer, e->address, e->n_words, e->peer_cycle}, i};
    }
    return true;
}

static bool gather(const tc_record *record, tc_arena *arena, sorted_steps *out)
{
    const size_t n_steps = record->outcome.n_steps;
    *out = (sorted_steps){record, TC_NEW(arena, step_items, n_steps),
                          TC_NEW(arena, tc_step_key, n_steps)};
    if (!out->steps || !out->keys)
        return false;
    for (size_t i = 0; i < n_steps; i++) {
        const tc_step_outcome *step = &record->outcome.steps[i];
        step_items *items = &out->steps[i];
        if (!gather_step(record, step, arena, items))
            return false;
        out->keys[i] =
            (tc_step_key){step->kind, tc_hash_text(step->name, 0),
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

static const tc_range *owned_range(const leftover *r, size_t i, const step_item *owner)
{
    bool is_owned =
        i < r->set.n_items && compare_fields(&r->set.items[i], owner, OWNER_FIELDS) == 0;
    return is_owned ? &r->step->ranges[r->set.items[i].number] : NULL;
}

static tc_unshared_ranges owned_ranges(const leftover *r, const step_item *owner)
{
    tc_unshared_ranges ranges = {0};
    const tc_range *range;
    while (ranges.n_items < TC_RANGES_PER_CHANGE && (range = owned_range(r, ranges.n_items, owner)))
        ranges.items[ranges.n_items++] = range;
    ranges.has_more = owned_range(r, ranges.n_items, owner) != NULL;
    return ranges;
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

static void find_range_change(const leftover *a, const leftover *b, tc_change *change)
{
    const leftover *first = having_first(a, b);
    const step_item *owner = first->set.items;
    const tc_range *range = &first->step->ranges[owner->number];
    const tc_range *rival = owned_range(first == a ? b : a, 0, owner);
    const tc_record_tensor *tensor = &first->record->tensors[range->tensor];
    const int64_t size = tc_type_size(tensor->type);
    const int64_t byte = rival ? first_unshared_byte(range, rival) : range->start;

    change->subject = TC_CHANGED_RANGES;
    change->origin.tile = (int32_t)range->tile;
    change->origin.worker = (int32_t)range->worker;
    change->tensor = tensor;
    change->has_index = tensor->is_in_order;
    change->index = byte / size - (byte % size < 0);
    change->ranges.are_writes = range->is_write;
    change->ranges.a = owned_ranges(a, owner);
    change->ranges.b = owned_ranges(b, owner);
}

/* The earliest event left that is of this kind and on this tile, or NULL. */
static const tc_event *find_event_like(const leftover *r, const tc_event *like)
{
    for (size_t i = 0; i < r->set.n_items; i++) {
        const tc_event *event = &r->step->events[r->set.items[i].number];
        if (event->tile == like->tile && event->kind == like->kind)
            return event;
    }
    return NULL;
}

static void find_event_change(const leftover *a, const leftover *b, tc_change *change)
{
    const leftover *first = having_first(a, b);
    const tc_event *event = &first->step->events[first->set.items->number];
    change->subject = TC_CHANGED_EVENT;
    change->origin.tile = (int32_t)event->tile;
    change->event.a = find_event_like(a, event);
    change->event.b = find_event_like(b, event);
}

static void compare_sets(tc_changes *changes, tc_change_kind kind, leftover a, leftover b)
{
    drop_common(&a.set, &b.set);
    const size_t count = TC_MAX(a.set.n_items, b.set.n_items);
    if (!count && a.set.n_dropped == b.set.n_dropped && a.set.dropped_hash == b.set.dropped_hash)
        return;
    tc_change change = tc_change_of(kind, TC_CHANGED_DROPPED);
    change.origin.step = b.step - changes->b->outcome.steps;
    change.count = count;
    if (count == 0) {
        change.number.a = a.set.n_dropped;
        change.number.b = b.set.n_dropped;
    } else if (kind == TC_CHANGE_ACCESSES) {
        find_range_change(&a, &b, &change);
    } else {
        find_event_change(&a, &b, &change);
    }
    tc_changes_add(changes, &change);
}

static void compare_pair(tc_changes *changes, const sorted_steps *a, size_t i,
                         const sorted_steps *b, size_t j)
{
    const tc_step_outcome *was = &changes->a->outcome.steps[i],
                          *now = &changes->b->outcome.steps[j];
    compare_sets(changes, TC_CHANGE_ACCESSES, (leftover){changes->a, was, a->steps[i].ranges},
                 (leftover){changes->b, now, b->steps[j].ranges});
    compare_sets(changes, TC_CHANGE_EXCHANGE, (leftover){changes->a, was, a->steps[i].events},
                 (leftover){changes->b, now, b->steps[j].events});
}

static void add_lone_step(tc_changes *changes, const tc_record *record, size_t number)
{
    const tc_step_outcome *step = &record->outcome.steps[number];
    tc_change change = tc_change_of(
        step->kind == TC_STEP_COMPUTE ? TC_CHANGE_ACCESSES : TC_CHANGE_EXCHANGE, TC_CHANGED_STEP);
    change.origin.step = (int64_t)number;
    change.origin_is_in_a = record == changes->a;
    *(record == changes->a ? &change.step.a : &change.step.b) = step;
    tc_changes_add(changes, &change);
}

static bool is_same_range(const tc_range *a, const tc_range *b)
{
    return a->tile == b->tile && a->worker == b->worker && a->tensor == b->tensor &&
           a->is_write == b->is_write && a->start == b->start && a->length == b->length &&
           a->stride == b->stride && a->count == b->count;
}

static bool is_same_compute_step(const tc_step_outcome *a, const tc_step_outcome *b)
{
    bool is_same = a->kind == b->kind && a->n_ranges == b->n_ranges && !a->n_dropped_ranges &&
                   !b->n_dropped_ranges && !a->n_events && !b->n_events &&
                   strcmp(a->name, b->name) == 0;
    for (size_t i = 0; is_same && i < a->n_ranges; i++)
        is_same = is_same_range(&a->ranges[i], &b->ranges[i]);
    return is_same;
}

/* The usual case, in which nothing need be sorted. */
static bool are_plainly_same(const tc_record *a, const tc_record *b)
{
    bool are_same = !a->outcome.has_pages && a->outcome.n_steps == b->outcome.n_steps &&
                    a->n_tensors == b->n_tensors;
    for (size_t i = 0; are_same && i < a->n_tensors; i++)
        are_same = strcmp(a->tensors[i].name, b->tensors[i].name) == 0;
    for (size_t i = 0; are_same && i < a->outcome.n_steps; i++)
        are_same = is_same_compute_step(&a->outcome.steps[i], &b->outcome.steps[i]);
    return are_same;
}

void tc_compare_steps(tc_changes *changes)
{
    if (are_plainly_same(changes->a, changes->b))
        return;
    tc_arena *arena = changes->arena;
    const size_t n_a = changes->a->outcome.n_steps, n_b = changes->b->outcome.n_steps;
    sorted_steps a, b;
    if (!gather(changes->a, arena, &a) || !gather(changes->b, arena, &b))
        return;
    const size_t *partners = tc_align_steps(a.keys, n_a, b.keys, n_b, arena);
    if (!partners)
        return;
    tc_compare_pages(changes, partners);
    size_t j = 0;
    for (size_t i = 0; i < n_a; i++) {
        if (partners[i] == TC_UNPAIRED) {
            add_lone_step(changes, changes->a, i);
            continue;
        }
        while (j < partners[i])
            add_lone_step(changes, changes->b, j++);
        compare_pair(changes, &a, i, &b, j++);
    }
    while (j < n_b)
        add_lone_step(changes, changes->b, j++);
}

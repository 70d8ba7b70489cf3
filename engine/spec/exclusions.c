/* The entries form a tree, in which each is a path with a condition on every edge. A combination
 * follows only the edges that hold its values, and finds those by hash. */
#include "engine/spec/exclusions.h"

#include "engine/spec/axis.h"
#include "engine/support/text.h"

#include <stdlib.h>

typedef struct branch branch;
typedef struct {
    bool ends_entry;
    branch *branches;
} node;

/* A node's edges that look at one column. */
struct branch {
    size_t column;
    uint64_t levels[2]; /* by `is_as_listed`: a bit for each level that its blocks have */
    branch *next;
};

/* One of the edges that hold a value or a block. */
typedef struct edge {
    const node *target;
    const struct edge *next;
    size_t n_edges; /* from this one on */
} edge;

/* A range is cut into aligned blocks of 2^level numbers, so a number has one block a level. */
typedef struct {
    uint64_t is_as_listed, level, number;
} block;

struct tc_exclusions {
    node root;
    tc_map by_text, by_block; /* to edges, within a branch */
};

typedef struct {
    tc_exclusions *tree;
    tc_arena *arena, *scratch;
    tc_map targets; /* by all the values of a condition, so that equal ones share an edge */
    tc_text spelling;
    size_t most_edges; /* that any one value of the last condition has */
} builder;

static bool add_edge(builder *b, tc_map *map, tc_map_key key, const node *target)
{
    void **first = tc_map_place(map, key, b->arena);
    if (!first)
        return false;
    const edge *next = *first;
    if (next && next->target == target) /* the condition repeats the value */
        return true;
    const edge added = {target, next, next ? next->n_edges + 1 : 1};
    b->most_edges = TC_MAX(b->most_edges, added.n_edges);
    *first = tc_arena_copy(b->arena, &added, sizeof added);
    return *first != NULL;
}

static bool add_range(builder *b, branch *from, const tc_axis *range, const node *target)
{
    uint64_t low = (uint64_t)range->low;
    for (uint64_t n_left = range->n_choices; n_left;) {
        const uint64_t most = UINT64_C(1) << (63 - __builtin_clzll(n_left));
        const uint64_t level = (uint64_t)__builtin_ctzll(low | most), size = UINT64_C(1) << level;
        const block key = {range->is_as_listed, level, low >> level};
        if (!add_edge(b, &b->tree->by_block, (tc_map_key){from, &key, sizeof key}, target))
            return false;
        from->levels[range->is_as_listed] |= size;
        low += size;
        n_left -= size;
    }
    return true;
}

static const char *text_of_choice(const tc_axis *values, uint64_t choice)
{
    return values->choices[choice].bindings->value.text;
}

static bool add_edges(builder *b, branch *from, const tc_axis *values, const node *target)
{
    if (!values->choices)
        return add_range(b, from, values, target);
    for (uint64_t i = 0; i < values->n_choices; i++)
        if (!add_edge(b, &b->tree->by_text, tc_map_text(from, text_of_choice(values, i)), target))
            return false;
    return true;
}

static branch *branch_for(const builder *b, node *from, size_t column)
{
    for (branch *it = from->branches; it; it = it->next)
        if (it->column == column)
            return it;
    const branch added = {.column = column, .next = from->branches};
    from->branches = tc_arena_copy(b->arena, &added, sizeof added);
    return from->branches;
}

static void **place_target(builder *b, const branch *from, const tc_axis *values)
{
    tc_text *spelling = &b->spelling;
    const int64_t range[] = {values->low, values->choices ? 0 : (int64_t)values->n_choices};
    tc_text_truncate(spelling, 0);
    tc_text_append(spelling, range, sizeof range);
    for (uint64_t i = 0; values->choices && i < values->n_choices; i++)
        tc_text_append(spelling, text_of_choice(values, i), strlen(text_of_choice(values, i)) + 1);
    const tc_map_key key = {from, spelling->bytes, spelling->length};
    return spelling->failed ? NULL : tc_map_place(&b->targets, key, b->scratch);
}

/* The node that the condition leads to, which may be new. NULL: out of memory. */
static node *descend(builder *b, node *from, const tc_condition *condition)
{
    branch *way = branch_for(b, from, condition->column);
    void **target = way ? place_target(b, way, &condition->values) : NULL;
    b->most_edges = 0;
    if (!target || *target)
        return target ? *target : NULL;
    *target = TC_NEW(b->arena, node, 1);
    return *target && add_edges(b, way, &condition->values, *target) ? *target : NULL;
}

/* For each column, how many different conditions share one value, at most. */
static bool measure_overlaps(const tc_exclusion *entries, size_t n_entries, size_t *overlaps,
                             tc_reporter *reporter)
{
    tc_arena arena = {0};
    tc_exclusions flat = {0};
    builder b = {.tree = &flat, .arena = &arena, .scratch = &arena};
    bool ok = true;
    for (size_t i = 0; ok && i < n_entries; i++) {
        for (size_t j = 0; ok && j < entries[i].n_conditions; j++) {
            const tc_condition *condition = &entries[i].conditions[j];
            ok = !tc_reporter_must_stop(reporter) && descend(&b, &flat.root, condition);
            overlaps[condition->column] = TC_MAX(overlaps[condition->column], b.most_edges);
        }
    }
    tc_text_free(&b.spelling);
    tc_arena_free(&arena);
    return ok;
}

/* A column whose conditions overlap would send a combination down many edges, so it comes last. */
static int by_overlap(const void *left, const void *right, void *context)
{
    const size_t *overlaps = context;
    const size_t a = ((const tc_condition *)left)->column;
    const size_t b = ((const tc_condition *)right)->column;
    if (overlaps[a] != overlaps[b])
        return overlaps[a] < overlaps[b] ? -1 : 1;
    return (a > b) - (a < b);
}

static bool add_entry(builder *b, const tc_exclusion *entry, size_t *overlaps)
{
    qsort_r(entry->conditions, entry->n_conditions, sizeof *entry->conditions, by_overlap,
            overlaps);
    node *at = &b->tree->root;
    for (size_t i = 0; at && !at->ends_entry && i < entry->n_conditions; i++)
        at = descend(b, at, &entry->conditions[i]);
    if (at)
        at->ends_entry = true;
    return at != NULL;
}

const tc_exclusions *tc_exclusions_new(const tc_exclusion *entries, size_t n_entries,
                                       size_t n_columns, tc_arena *arena, tc_reporter *reporter)
{
    tc_arena scratch = {0};
    builder b = {.tree = TC_NEW(arena, tc_exclusions, 1), .arena = arena, .scratch = &scratch};
    size_t *overlaps = TC_NEW(&scratch, size_t, n_columns);
    bool ok = b.tree && overlaps &&
              (n_entries == 1 || measure_overlaps(entries, n_entries, overlaps, reporter));
    for (size_t i = 0; ok && i < n_entries; i++)
        ok = !tc_reporter_must_stop(reporter) && add_entry(&b, &entries[i], overlaps);
    arena->failed |= !ok && !reporter->is_stopped;
    tc_text_free(&b.spelling);
    tc_arena_free(&scratch);
    return ok ? b.tree : NULL;
}

typedef struct {
    const tc_exclusions *tree;
    const tc_binding *const *bindings;
    const tc_value *values;
} query;

static const char *text_in_column(const query *q, size_t column)
{
    if (column >= TC_FIRST_SLOT_COLUMN)
        return q->values[column - TC_FIRST_SLOT_COLUMN].text;
    return q->bindings[column] ? q->bindings[column]->value.text : NULL;
}

static bool reaches_an_end(const query *q, const node *from);

static bool follow(const query *q, const tc_map *map, tc_map_key key)
{
    for (const edge *it = tc_map_get(map, key); it; it = it->next)
        if (reaches_an_end(q, it->target))
            return true;
    return false;
}

static bool follow_blocks(const query *q, const branch *way, bool is_as_listed, int64_t number)
{
    for (uint64_t levels = way->levels[is_as_listed]; levels; levels &= levels - 1) {
        const uint64_t level = (uint64_t)__builtin_ctzll(levels);
        const block key = {is_as_listed, level, (uint64_t)number >> level};
        if (follow(q, &q->tree->by_block, (tc_map_key){way, &key, sizeof key}))
            return true;
    }
    return false;
}

static bool is_plain_decimal(const char *text)
{
    const char *digits = text + (text[0] == '-');
    return strcmp(text, "0") == 0 || (digits[0] != '0' && !digits[strspn(digits, "0123456789")]);
}

static bool follow_ranges(const query *q, const branch *way, const char *text)
{
    int64_t number;
    return (way->levels[false] || way->levels[true]) && tc_axis_parse_number(text, &number) &&
           (follow_blocks(q, way, false, number) ||
            (is_plain_decimal(text) && follow_blocks(q, way, true, number)));
}

static bool reaches_an_end(const query *q, const node *from)
{
    if (from->ends_entry)
        return true;
    for (const branch *way = from->branches; way; way = way->next) {
        const char *text = text_in_column(q, way->column);
        if (text &&
            (follow(q, &q->tree->by_text, tc_map_text(way, text)) || follow_ranges(q, way, text)))
            return true;
    }
    return false;
}

bool tc_exclusions_match(const tc_exclusions *exclusions, const tc_binding *const *bindings,
                         const tc_value *values)
{
    return reaches_an_end(&(query){exclusions, bindings, values}, &exclusions->root);
}

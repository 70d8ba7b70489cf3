/* Turns each mapping of `exclude` into conditions, which live only until they are indexed. */
#include "engine/spec/read_exclude.h"

#include "engine/spec/axis.h"
#include "engine/spec/exclusions.h"

typedef struct {
    tc_test *test;
    tc_arena *arena, scratch;
    tc_reporter *reporter;
    tc_error err;
} reader;

static bool fail_no_axis(reader *r, const char *name, tc_loc at)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < r->test->n_keys; i++)
        tc_suggest_offer(&suggest, r->test->keys[i].key.name);
    return tc_fail(&r->err, at, "'%.80s' is not an axis of this test; %s", name,
                   tc_suggest_hint(&suggest));
}

static bool read_entry(reader *r, const tc_node *map, tc_exclusion *entry)
{
    if (map->kind != TC_NODE_MAP || map->n_items == 0)
        return tc_fail(
            &r->err, map->at,
            "each item of 'exclude' must be a mapping of axes to values, such as {pad: 7}");
    *entry = (tc_exclusion){map->n_items, TC_NEW(&r->scratch, tc_condition, map->n_items)};
    if (!entry->conditions)
        return tc_fail_memory(&r->err);
    for (size_t i = 0; i < map->n_items; i++) {
        const tc_key key = tc_axis_resolve(r->test, map->keys[i]->text, r->arena);
        const size_t index = tc_axis_find_key(r->test, key.name);
        if (index == r->test->n_keys && !key.n_slots)
            return fail_no_axis(r, key.name, map->keys[i]->at);
        entry->conditions[i].column = key.n_slots ? TC_FIRST_SLOT_COLUMN + key.slots[0] : index;
        tc_axis_read_values(r->test, &key, map->items[i], &r->scratch, r->reporter,
                            &entry->conditions[i].values);
    }
    return true;
}

void tc_exclude_read(tc_test *test, const tc_node *node, tc_arena *arena, tc_reporter *reporter)
{
    reader r = {.test = test, .arena = arena, .reporter = reporter};
    const size_t errors_before = reporter->n_errors;
    const bool is_list = node->kind == TC_NODE_LIST;
    const size_t n_entries = is_list ? node->n_items : 1;
    tc_exclusion *entries = TC_NEW(&r.scratch, tc_exclusion, n_entries);
    for (size_t i = 0; i < n_entries && !r.scratch.failed && !tc_reporter_must_stop(reporter); i++)
        if (!read_entry(&r, is_list ? node->items[i] : node, &entries[i]))
            tc_reporter_add(reporter, &r.err);
    arena->failed |= r.scratch.failed;
    if (!arena->failed && reporter->n_errors == errors_before)
        test->exclusions = tc_exclusions_new(
            entries, n_entries, TC_FIRST_SLOT_COLUMN + tc_slot_count(test->base.codelet), arena,
            reporter);
    tc_arena_free(&r.scratch);
}

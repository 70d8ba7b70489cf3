/* A group keeps a count, its smallest cases as examples, and a summary of their axes. */
#include "tools/report/groups.h"

#include "engine/trace/inspect.h"

#include <stdlib.h>

enum { TESTS_NAMED = 3 };

uint64_t tc_groups_fault_site(const tc_record *record)
{
    uint64_t site = tc_hash_text(record->codelet, 0);
    site = tc_hash_text(tc_record_find_param(record, "entry"), site);
    for (const tc_finding *it = record->findings; it < record->findings + record->n_findings; it++)
        if (!it->is_note)
            return tc_hash_text(it->tensor, tc_hash_text(it->source.file, site + it->source.line));
    return site;
}

static tc_group *find_group(const tc_groups *groups, tc_cause cause)
{
    for (size_t i = groups->n_items; i-- > 0;)
        if (memcmp(&groups->items[i]->cause, &cause, sizeof cause) == 0)
            return groups->items[i];
    return NULL;
}

const tc_group *tc_groups_find(const tc_groups *groups, tc_cause cause)
{
    const tc_group *group = find_group(groups, cause);
    cause.detail = 0;
    return group ? group : find_group(groups, cause);
}

static tc_group *find_or_make_group(tc_groups *groups, tc_cause cause)
{
    tc_group *group = find_group(groups, cause);
    if (!group && groups->n_items >= TC_GROUPS_MAX) {
        cause.detail = 0;
        group = find_group(groups, cause);
    }
    if (group)
        return group;
    tc_group **items = tc_arena_grow(&groups->arena, groups->items, groups->n_items, sizeof *items);
    group = TC_NEW(&groups->arena, tc_group, 1);
    if (!items || !group)
        return NULL;
    group->cause = cause;
    group->number = groups->n_items;
    groups->items = items;
    return items[groups->n_items++] = group;
}

static bool is_smaller(const tc_grouped_case *a, const tc_grouped_case *b)
{
    return a->size_bytes != b->size_bytes ? a->size_bytes < b->size_bytes
                                          : strverscmp(a->id, b->id) < 0;
}

static bool keep_if_small(tc_group *group, tc_grouped_case example)
{
    size_t at = group->n_examples;
    if (at == TC_GROUP_EXAMPLES && !is_smaller(&example, &group->examples[--at]))
        return true;
    group->n_examples = at + 1;
    tc_text id = group->ids[at];
    for (; at > 0 && is_smaller(&example, &group->examples[at - 1]); at--) {
        group->examples[at] = group->examples[at - 1];
        group->ids[at] = group->ids[at - 1];
    }
    tc_text_truncate(&id, 0);
    tc_text_puts(&id, example.id);
    example.id = tc_text_string(&id);
    group->ids[at] = id;
    group->examples[at] = example;
    return !id.failed;
}

static bool has_test_of(const tc_group *group, const char *id)
{
    const size_t length = tc_id_test_length(id);
    for (size_t i = 0; i < TC_MIN(group->n_tests, TC_GROUP_TESTS); i++)
        if (strncmp(group->tests[i], id, length) == 0 && !group->tests[i][length])
            return true;
    return group->n_tests > TC_GROUP_TESTS;
}

bool tc_groups_add(tc_groups *groups, tc_cause cause, tc_grouped_case example, tc_error *err)
{
    tc_group *group = find_or_make_group(groups, cause);
    if (!group || !keep_if_small(group, example))
        return tc_fail_memory(err);
    group->n_cases++;
    group->symptoms |= example.symptoms;
    if (!has_test_of(group, example.id) && group->n_tests++ < TC_GROUP_TESTS)
        group->tests[group->n_tests - 1] =
            tc_arena_string(&groups->arena, example.id, tc_id_test_length(example.id));
    tc_common_axes_add(&group->own, example.id, &groups->arena);
    return !groups->arena.failed || tc_fail_memory(err);
}

static int compare_groups(const void *left, const void *right)
{
    const tc_group *a = *(tc_group *const *)left, *b = *(tc_group *const *)right;
    if (a->cause.section != b->cause.section)
        return a->cause.section < b->cause.section ? -1 : 1;
    if (a->n_cases != b->n_cases)
        return a->n_cases > b->n_cases ? -1 : 1;
    return strverscmp(a->examples->id, b->examples->id);
}

static int compare_tests(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void tc_groups_sort(tc_groups *groups)
{
    if (groups->n_items)
        qsort(groups->items, groups->n_items, sizeof *groups->items, compare_groups);
    for (size_t i = 0; i < groups->n_items; i++) {
        tc_group *group = groups->items[i];
        qsort(group->tests, TC_MIN(group->n_tests, TC_GROUP_TESTS), sizeof *group->tests,
              compare_tests);
    }
}

typedef struct {
    tc_groups *groups;
    size_t n_meeting;
    tc_group *meeting[TC_GROUPS_SHOWN];
} peer_search;

static bool meet_peer(const tc_entry_summary *entry, void *context, tc_error *err)
{
    const peer_search *s = context;
    for (size_t i = 0; i < s->n_meeting; i++)
        if (has_test_of(s->meeting[i], entry->id))
            tc_common_axes_add(&s->meeting[i]->peers, entry->id, &s->groups->arena);
    return !s->groups->arena.failed || tc_fail_memory(err);
}

/* An earlier group that lies in the same tests, and so has the same peers; or NULL. */
static const tc_group *find_twin(const peer_search *s, const tc_group *group)
{
    for (size_t i = 0; i < s->n_meeting; i++) {
        const tc_group *other = s->meeting[i];
        bool is_twin = other->n_tests == group->n_tests;
        for (size_t j = 0; is_twin && j < TC_MIN(group->n_tests, TC_GROUP_TESTS); j++)
            is_twin = strcmp(other->tests[j], group->tests[j]) == 0;
        if (is_twin)
            return other;
    }
    return NULL;
}

bool tc_groups_meet_peers(tc_groups *groups, tc_run *run, tc_error *err)
{
    const size_t n_shown = TC_MIN(groups->n_items, TC_GROUPS_SHOWN);
    peer_search s = {.groups = groups};
    for (size_t i = 0; i < n_shown; i++)
        if (groups->items[i]->n_cases > 1 && !find_twin(&s, groups->items[i]))
            s.meeting[s.n_meeting++] = groups->items[i];
    if (s.n_meeting && !tc_run_each(run, meet_peer, &s, err))
        return false;
    for (size_t i = 0; i < n_shown; i++)
        if (groups->items[i]->n_cases > 1)
            groups->items[i]->peers = find_twin(&s, groups->items[i])->peers;
    return true;
}

void tc_group_describe(const tc_group *group, tc_text *out)
{
    if (group->n_tests > TC_GROUP_TESTS) {
        tc_text_printf(out, " in more than %d tests", TC_GROUP_TESTS);
    } else {
        for (size_t i = 0; i < TC_MIN(group->n_tests, TESTS_NAMED); i++)
            tc_text_printf(out, "%s%s", i ? ", " : " in ", group->tests[i]);
        if (group->n_tests > TESTS_NAMED)
            tc_text_printf(out, " and %zu more", group->n_tests - TESTS_NAMED);
    }
    const size_t before = out->length;
    tc_text_puts(out, ", all ");
    const size_t after_all = out->length;
    tc_common_axes_describe(&group->own, &group->peers, out);
    if (out->length == after_all)
        tc_text_truncate(out, before);
}

const char *tc_group_description(const tc_group *group, tc_arena *arena)
{
    tc_text text = {0};
    tc_group_describe(group, &text);
    return tc_text_take(&text, arena);
}

void tc_groups_free(tc_groups *groups)
{
    for (size_t i = 0; i < groups->n_items; i++)
        for (size_t j = 0; j < TC_GROUP_EXAMPLES; j++)
            tc_text_free(&groups->items[i]->ids[j]);
    tc_arena_free(&groups->arena);
    *groups = (tc_groups){0};
}

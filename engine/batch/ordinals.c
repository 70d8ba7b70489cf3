/* Keeps a set of ordinals as a sorted array. */
#include "engine/batch/ordinals.h"

#include "engine/trace/run.h"

#include <stdlib.h>

bool tc_ordinals_add(tc_ordinals *set, uint64_t ordinal, tc_error *err)
{
    tc_text_append(&set->storage, &ordinal, sizeof ordinal);
    return !set->storage.failed || tc_fail_memory(err);
}

static int compare(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void tc_ordinals_sort(tc_ordinals *set)
{
    uint64_t *items = (void *)set->storage.bytes;
    size_t n_items = tc_ordinals_count(set), n_kept = 1;
    if (n_items == 0)
        return;
    qsort(items, n_items, sizeof *items, compare);
    for (size_t i = 1; i < n_items; i++)
        if (items[i] != items[n_kept - 1])
            items[n_kept++] = items[i];
    tc_text_truncate(&set->storage, n_kept * sizeof *items);
}

bool tc_ordinals_contain(const tc_ordinals *set, uint64_t ordinal)
{
    size_t n_items = tc_ordinals_count(set);
    return n_items && bsearch(&ordinal, tc_ordinals_items(set), n_items, sizeof ordinal, compare);
}

void tc_ordinals_subtract(tc_ordinals *set, const tc_ordinals *others)
{
    uint64_t *items = (void *)set->storage.bytes;
    size_t n_kept = 0;
    for (size_t i = 0; i < tc_ordinals_count(set); i++)
        if (!tc_ordinals_contain(others, items[i]))
            items[n_kept++] = items[i];
    tc_text_truncate(&set->storage, n_kept * sizeof *items);
}

void tc_ordinals_free(tc_ordinals *set)
{
    tc_text_free(&set->storage);
}

static bool add_entry(const tc_entry_summary *entry, void *set, tc_error *err)
{
    return tc_ordinals_add(set, entry->ordinal, err);
}

bool tc_ordinals_of_run(tc_ordinals *set, const char *folder, tc_error *err)
{
    tc_run *run = tc_run_open(folder, err);
    if (!run)
        return false;
    bool ok = tc_run_each(run, add_entry, set, err);
    tc_run_close(run);
    tc_ordinals_sort(set);
    return ok;
}

/* Takes the cases as a ring, and goes round it from where the earlier run stopped. From the top,
 * two nights would take turns, and a third part of the cases would never run. */
#include "engine/batch/order.h"

#include "engine/trace/run.h"

typedef enum { FAILED, NOT_REACHED, PASSED, N_FATES } fate;

typedef struct {
    const tc_specs *specs;
    tc_ordinals failed, passed;
    tc_arena scratch;
} earlier_run;

/* By id, since ordinals move when a spec is edited. */
static bool add_entry(const tc_entry_summary *entry, void *context, tc_error *err)
{
    earlier_run *earlier = context;
    uint64_t ordinal;
    tc_arena_reset(&earlier->scratch);
    if (!tc_specs_find(earlier->specs, entry->id, &earlier->scratch, &ordinal))
        return !earlier->scratch.failed || tc_fail_memory(err);
    return tc_ordinals_add(entry->status == TC_FAIL ? &earlier->failed : &earlier->passed, ordinal,
                           err);
}

/* The place after the longest stretch of cases that passed, with no unreached case among them. */
static size_t find_where_it_stopped(const uint8_t *fates, size_t n_cases)
{
    size_t end = 0, longest = 0, length = 0;
    for (size_t i = 0; i < 2 * n_cases; i++) {
        const fate its = fates[i % n_cases];
        if (its == NOT_REACHED && length > longest) {
            longest = length;
            end = i % n_cases;
        }
        length = its == NOT_REACHED ? 0 : length + (its == PASSED);
    }
    return end;
}

static bool reorder(tc_ordinals *cases, earlier_run *earlier, tc_error *err)
{
    const size_t n_cases = tc_ordinals_count(cases);
    const uint64_t *items = tc_ordinals_items(cases);
    uint8_t *fates = TC_NEW(&earlier->scratch, uint8_t, n_cases);
    if (!fates)
        return tc_fail_memory(err);
    tc_ordinals_sort(&earlier->failed);
    tc_ordinals_sort(&earlier->passed);
    for (size_t i = 0; i < n_cases; i++)
        fates[i] = tc_ordinals_contain(&earlier->failed, items[i])   ? FAILED
                   : tc_ordinals_contain(&earlier->passed, items[i]) ? PASSED
                                                                     : NOT_REACHED;
    const size_t start = find_where_it_stopped(fates, n_cases);
    tc_ordinals ordered = {0};
    bool ok = true;
    for (fate wanted = 0; wanted < N_FATES; wanted++)
        for (size_t i = start; ok && i < start + n_cases; i++)
            ok = fates[i % n_cases] != wanted || tc_ordinals_add(&ordered, items[i % n_cases], err);
    tc_ordinals_free(cases);
    *cases = ordered;
    return ok;
}

bool tc_order_after_run(tc_ordinals *cases, const tc_specs *specs, const char *folder,
                        tc_error *err)
{
    earlier_run earlier = {.specs = specs};
    tc_run *run = tc_run_open(folder, err);
    const bool ok =
        run && tc_run_each(run, add_entry, &earlier, err) && reorder(cases, &earlier, err);
    tc_run_close(run);
    tc_ordinals_free(&earlier.failed);
    tc_ordinals_free(&earlier.passed);
    tc_arena_free(&earlier.scratch);
    return ok;
}

/* The texts pass through a sorter, so memory does not grow with the run. */
#include "tools/report/ordered.h"

#include "engine/support/digits.h"
#include "engine/support/sorter.h"

typedef struct {
    const tc_ordered_walk *walk;
    tc_run *run;
    tc_sorter *sorter;
    tc_arena arena;
    tc_text text;
} walker;

static bool render_case(const tc_entry_summary *entry, void *context, tc_error *err)
{
    walker *w = context;
    tc_record record;
    const bool has_findings = !w->walk->needs_no_records && (entry->kinds || entry->note_kinds);
    tc_arena_reset(&w->arena);
    if (has_findings && !tc_run_read(w->run, entry->position, &w->arena, &record, err))
        return false;
    tc_text_truncate(&w->text, 0);
    w->walk->render(&w->text, entry, has_findings ? &record : NULL, w->walk->context);
    const tc_digits key = tc_hexadecimal(entry->ordinal, 16);
    return w->text.failed ? tc_fail_memory(err)
                          : tc_sorter_add(w->sorter, key.text, tc_text_string(&w->text),
                                          w->text.length + 1, err);
}

bool tc_ordered_each(tc_run *run, const tc_ordered_walk *walk, tc_error *err)
{
    walker w = {.walk = walk, .run = run, .sorter = tc_sorter_new(TC_SORTER_BYTES, err)};
    bool ok = w.sorter &&
              tc_run_each_selected(run, walk->patterns, walk->n_patterns, render_case, &w, err);
    for (tc_sorted next; ok && (ok = tc_sorter_next(w.sorter, &next, err)) && next.key;)
        walk->emit(next.payload, next.size_bytes - 1, walk->context);
    tc_sorter_free(w.sorter);
    tc_arena_free(&w.arena);
    tc_text_free(&w.text);
    return ok;
}

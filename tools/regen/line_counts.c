/* Keeps a row for each test and kind of change, with the first of its cases as the example. */
#include "tools/regen/line_counts.h"

#include "tools/wording/case_id.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct tc_count_row {
    const char *test;
    unsigned kind; /* a TC_LINE_ change, plus RENAMED */
    uint64_t n_lines;
    const char *id, *old_id;
} row;

enum { RENAMED = TC_LINE_CHANGE_COUNT };
enum { ADDED, CHANGED, REMOVED, RENAMED_SAME, RENAMED_CHANGED, N_TOTALS };
static const char *const total_names[N_TOTALS] = {"added", "changed", "removed", "renamed and same",
                                                  "renamed and changed"};

const char *tc_line_name_hashes(unsigned change)
{
    static const char *const names[TC_LINE_ADDED] = {
        "",       "inputs",         "results",         "inputs, results",
        "guards", "inputs, guards", "results, guards", "inputs, results, guards"};
    return names[change];
}

static row *find_row(tc_line_counts *counts, const char *id, unsigned kind)
{
    static const char scopes[2 * RENAMED] = {0};
    const size_t length = tc_id_test_length(id);
    void **place =
        tc_map_place(&counts->by_key, (tc_map_key){&scopes[kind], id, length}, &counts->arena);
    if (!place || *place)
        return place ? *place : NULL;
    const row made = {.test = tc_arena_string(&counts->arena, id, length), .kind = kind};
    row **rows = tc_arena_grow(&counts->arena, counts->rows, counts->n_rows, sizeof *rows);
    *place = tc_arena_copy(&counts->arena, &made, sizeof made);
    if (counts->arena.failed)
        return NULL;
    counts->rows = rows;
    return rows[counts->n_rows++] = *place;
}

bool tc_line_counts_add(tc_line_counts *counts, const tc_line_change *line, tc_error *err)
{
    row *it = find_row(counts, line->id, line->change + (line->old_id ? RENAMED : 0));
    if (it && (it->n_lines++ == 0 || strcmp(line->id, it->id) < 0)) {
        it->id = tc_arena_printf(&counts->arena, "%s", line->id);
        it->old_id = line->old_id ? tc_arena_printf(&counts->arena, "%s", line->old_id) : NULL;
    }
    return !counts->arena.failed || tc_fail_memory(err);
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = *(row *const *)left, *b = *(row *const *)right;
    const int order = strcmp(a->test, b->test);
    return order ? order : (int)a->kind - (int)b->kind;
}

static unsigned total_of(const row *it)
{
    if (it->kind >= RENAMED)
        return it->kind == RENAMED ? RENAMED_SAME : RENAMED_CHANGED;
    return it->kind == TC_LINE_ADDED ? ADDED : it->kind == TC_LINE_REMOVED ? REMOVED : CHANGED;
}

static void put_row(tc_text *report, const row *it)
{
    const unsigned total = total_of(it);
    const char *axes = it->id + strlen(it->test);
    tc_text_printf(report, "  %s: %" PRIu64 " %s", it->test, it->n_lines, total_names[total]);
    if (total == CHANGED || total == RENAMED_CHANGED)
        tc_text_printf(report, " (%s)", tc_line_name_hashes(it->kind % RENAMED));
    if (*axes)
        tc_text_printf(report, "%s%s", it->n_lines > 1 ? ", such as " : ": ", axes + 1);
    if (it->old_id)
        tc_text_printf(report, ", which was %s", it->old_id);
    tc_text_puts(report, "\n");
}

void tc_line_counts_report(tc_line_counts *counts, const char *path, tc_text *report)
{
    if (!counts->n_rows)
        return;
    qsort(counts->rows, counts->n_rows, sizeof *counts->rows, compare_rows);
    uint64_t totals[N_TOTALS] = {0};
    for (size_t i = 0; i < counts->n_rows; i++)
        totals[total_of(counts->rows[i])] += counts->rows[i]->n_lines;
    tc_text_printf(report, "%s:", path);
    for (unsigned i = 0; i < N_TOTALS; i++)
        if (i <= REMOVED || totals[i])
            tc_text_printf(report, "%s %" PRIu64 " %s", i ? "," : "", totals[i], total_names[i]);
    tc_text_puts(report, "\n");
    for (size_t i = 0; i < counts->n_rows; i++)
        put_row(report, counts->rows[i]);
}

void tc_line_counts_free(tc_line_counts *counts)
{
    tc_arena_free(&counts->arena);
    *counts = (tc_line_counts){0};
}

/* The summary keeps a few notes while the run is tallied. The full list sorts them all by their
 * text, so its memory does not grow with the run either. */
#include "tools/report/notes.h"

#include "engine/support/escape.h"
#include "engine/support/sorter.h"
#include "tools/wording/rerun.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LINES_UNFOLDED = 3 }; /* a count and a command would be no shorter than so few */

/* A trace does not say what a note is about, so that is known by its words. */
enum {
    ADMITS_GAP = 1,     /* something was not checked */
    IS_OF_SOURCE = 2,   /* it holds for every case of its kernel or reference */
    HIDES_MISMATCH = 4, /* wrong values would have passed */
};
static const struct {
    const char *words;
    unsigned traits;
} wordings[] = {
    {"nothing checked", ADMITS_GAP | HIDES_MISMATCH},
    {"not checked", ADMITS_GAP},
    {"not verified", ADMITS_GAP | HIDES_MISMATCH},
    {"cannot show as a mismatch", ADMITS_GAP | IS_OF_SOURCE | HIDES_MISMATCH},
    {"not tested", ADMITS_GAP},
    {"not counted", ADMITS_GAP},
    {"not applied", ADMITS_GAP | IS_OF_SOURCE},
    {"does not judge", ADMITS_GAP},
    {"not used", ADMITS_GAP},
    {"takes only the first", ADMITS_GAP},
    {"may go unseen", ADMITS_GAP | IS_OF_SOURCE},
    {"no portable half", ADMITS_GAP | IS_OF_SOURCE},
    {"isExternalCodelet", ADMITS_GAP | IS_OF_SOURCE},
    {"the source calls", IS_OF_SOURCE},
    {"the source compiles", IS_OF_SOURCE},
    {"the source's code", IS_OF_SOURCE},
    {"'source'", IS_OF_SOURCE},
    {"'entry'", IS_OF_SOURCE},
    {"its assembly runs", IS_OF_SOURCE},
    {"ignores writes", IS_OF_SOURCE},
    {"is 0 in a supervisor", IS_OF_SOURCE},
};

static bool has_trait(const char *message, unsigned trait)
{
    for (size_t i = 0; i < TC_COUNT(wordings); i++)
        if (wordings[i].traits & trait && strstr(message, wordings[i].words))
            return true;
    return false;
}

bool tc_notes_hide_mismatch(const tc_record *record)
{
    for (size_t i = 0; i < record->n_findings; i++)
        if (record->findings[i].kind == TC_NOTE &&
            has_trait(record->findings[i].message, HIDES_MISMATCH))
            return true;
    return false;
}

void tc_notes_count_kinds(tc_notes *notes, uint32_t kinds)
{
    for (unsigned kind = 0; kind < TC_KIND_COUNT; kind++)
        notes->n_cases_by_kind[kind] += kinds >> kind & 1;
}

/* `n_items` if it is not there. */
static size_t find_note(const tc_kept_notes *kept, const char *message)
{
    size_t at = 0;
    while (at < kept->n_items && strcmp(kept->items[at].message, message) != 0)
        at++;
    return at;
}

static bool has_note(const tc_kept_notes *kept, const char *message)
{
    return find_note(kept, message) < kept->n_items;
}

static void keep_note(tc_kept_notes *kept, const char *message, const char *id, tc_arena *arena)
{
    const size_t at = find_note(kept, message);
    if (at < kept->n_items) {
        kept->items[at].n_cases++;
    } else if (kept->n_items == TC_NOTES_KEPT) {
        kept->has_more = true;
    } else {
        kept->items[at] = (tc_counted_note){tc_arena_string(arena, message, strlen(message)),
                                            tc_arena_string(arena, id, strlen(id)), 1};
        kept->n_items += !arena->failed;
    }
}

void tc_notes_add(tc_notes *notes, const char *message, const char *id, tc_arena *arena)
{
    keep_note(has_trait(message, ADMITS_GAP) ? &notes->gaps : &notes->others, message, id, arena);
}

static bool folds_others(const tc_notes *notes)
{
    return notes->others.n_items > LINES_UNFOLDED;
}

bool tc_notes_place_under_case(const tc_notes *notes, tc_kept_notes *placed, const char *message,
                               tc_arena *arena)
{
    if (!has_trait(message, IS_OF_SOURCE))
        return true;
    if (has_note(placed, message) || has_note(&notes->gaps, message) ||
        (!folds_others(notes) && has_note(&notes->others, message)))
        return false;
    keep_note(placed, message, "", arena);
    return true;
}

/* A note of one case names it. A count of 0 is not known. */
static void put_note(tc_text *out, const tc_counted_note *note)
{
    tc_text_printf(out, "note: %s", note->message);
    if (note->n_cases == 1)
        tc_text_printf(out, " (%s)", note->id);
    else if (note->n_cases > 1)
        tc_text_printf(out, " (%" PRIu64 " cases)", note->n_cases);
    tc_text_puts(out, "\n");
}

static int compare_notes(const void *a, const void *b)
{
    return strcmp(((const tc_counted_note *)a)->message, ((const tc_counted_note *)b)->message);
}

static void put_kept(tc_text *out, tc_kept_notes kept, bool are_sampled)
{
    qsort(kept.items, kept.n_items, sizeof *kept.items, compare_notes);
    for (size_t i = 0; i < kept.n_items; i++) {
        if (are_sampled)
            kept.items[i].n_cases = 0;
        put_note(out, &kept.items[i]);
    }
}

static void put_tolerated_by_line(tc_text *out, const tc_notes *notes)
{
    for (unsigned kind = TC_NOTE + 1; kind < TC_KIND_COUNT; kind++) {
        const uint64_t n_cases = notes->n_cases_by_kind[kind];
        if (n_cases)
            tc_text_printf(out, "note: %s was allowed or expected in %" PRIu64 " case%s\n",
                           tc_kinds[kind].name, n_cases, tc_plural(n_cases));
    }
}

static void put_tolerated(tc_text *out, const tc_notes *notes)
{
    size_t n_kinds = 0;
    for (unsigned kind = TC_NOTE + 1; kind < TC_KIND_COUNT; kind++)
        n_kinds += notes->n_cases_by_kind[kind] > 0;
    if (n_kinds <= LINES_UNFOLDED) {
        put_tolerated_by_line(out, notes);
        return;
    }
    const char *before = "note: these findings were allowed or expected: ";
    for (unsigned kind = TC_NOTE + 1; kind < TC_KIND_COUNT; kind++) {
        const uint64_t n_cases = notes->n_cases_by_kind[kind];
        if (!n_cases)
            continue;
        tc_text_printf(out, "%s%s (%" PRIu64 " case%s)", before, tc_kinds[kind].name, n_cases,
                       tc_plural(n_cases));
        before = ", ";
    }
    tc_text_puts(out, "\n");
}

void tc_notes_summarise(tc_text *out, const tc_notes *notes, const char *program,
                        const char *folder)
{
    const bool is_folded = folds_others(notes);
    if (!is_folded)
        put_kept(out, notes->others, notes->are_sampled);
    if (is_folded || notes->are_sampled || notes->gaps.has_more) {
        const uint64_t n_cases = notes->n_cases_by_kind[TC_NOTE];
        tc_text_printf(out, "note: %" PRIu64 " %s notes; to list them: ", n_cases,
                       n_cases == 1 ? "case has" : "cases have");
        tc_rerun_notes_command(out, program, folder);
        tc_text_puts(out, "\n");
    }
    put_kept(out, notes->gaps, notes->are_sampled);
    if (notes->gaps.has_more)
        tc_text_puts(out, "note: more was left unchecked than is shown here\n");
    put_tolerated(out, notes);
}

typedef struct {
    tc_run *run;
    tc_sorter *ids_by_message;
    tc_notes counts;
    tc_arena arena;
    tc_text line, least_id;
} note_lister;

static bool sort_notes_of_case(const tc_entry_summary *entry, void *context, tc_error *err)
{
    note_lister *lister = context;
    tc_notes_count_kinds(&lister->counts, entry->note_kinds);
    if (!(entry->note_kinds & TC_KIND_BIT(TC_NOTE)))
        return true;
    tc_record record;
    tc_arena_reset(&lister->arena);
    if (!tc_run_read(lister->run, entry->position, &lister->arena, &record, err))
        return false;
    for (size_t i = 0; i < record.n_findings; i++)
        if (record.findings[i].kind == TC_NOTE &&
            !tc_sorter_add(lister->ids_by_message, record.findings[i].message, record.id,
                           strlen(record.id) + 1, err))
            return false;
    return true;
}

static bool print_line(FILE *out, tc_text *line, tc_error *err)
{
    tc_print(out, "%s", tc_text_string(line));
    tc_text_truncate(line, 0);
    return !line->failed || tc_fail_memory(err);
}

/* The example is the least id, so that it does not depend on the order in which cases ran. */
static bool print_note(FILE *out, note_lister *lister, tc_sorted *next, tc_error *err)
{
    tc_arena_reset(&lister->arena);
    const char *message = tc_arena_string(&lister->arena, next->key, strlen(next->key));
    if (!message)
        return tc_fail_memory(err);
    tc_text *id = &lister->least_id;
    uint64_t n_cases = 0;
    for (; next->key && strcmp(next->key, message) == 0; n_cases++) {
        if (n_cases == 0 || strcmp(next->payload, tc_text_string(id)) < 0) {
            tc_text_truncate(id, 0);
            tc_text_puts(id, next->payload);
        }
        if (!tc_sorter_next(lister->ids_by_message, next, err))
            return false;
    }
    tc_text_printf(&lister->line, "note: %s (", message);
    if (n_cases > 1)
        tc_text_printf(&lister->line, "%" PRIu64 " cases, such as ", n_cases);
    tc_text_printf(&lister->line, "%s)\n", tc_text_string(id));
    return id->failed ? tc_fail_memory(err) : print_line(out, &lister->line, err);
}

static bool print_sorted_notes(FILE *out, note_lister *lister, tc_error *err)
{
    tc_sorted next;
    bool ok = tc_sorter_next(lister->ids_by_message, &next, err);
    while (ok && next.key)
        ok = print_note(out, lister, &next, err);
    return ok;
}

static bool print_counts(FILE *out, note_lister *lister, tc_error *err)
{
    const uint64_t n_cases = lister->counts.n_cases_by_kind[TC_NOTE];
    put_tolerated_by_line(&lister->line, &lister->counts);
    if (n_cases == 0 && lister->line.length == 0)
        tc_text_puts(&lister->line, "No notes\n");
    return print_line(out, &lister->line, err);
}

bool tc_notes_print_all(FILE *out, tc_run *run, tc_error *err)
{
    note_lister lister = {.run = run, .ids_by_message = tc_sorter_new(TC_SORTER_BYTES, err)};
    const bool ok = lister.ids_by_message && tc_run_each(run, sort_notes_of_case, &lister, err) &&
                    print_sorted_notes(out, &lister, err) && print_counts(out, &lister, err);
    tc_sorter_free(lister.ids_by_message);
    tc_arena_free(&lister.arena);
    tc_text_free(&lister.line);
    tc_text_free(&lister.least_id);
    return ok;
}

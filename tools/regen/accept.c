/* Sorts a run's hashes by case id, feeds them to each suite's golden file, and has the changes
 * counted and reviewed. */
#include "tools/regen/accept.h"

#include "engine/golden/update.h"
#include "engine/support/file.h"
#include "engine/support/lock.h"
#include "engine/support/sorter.h"
#include "tools/regen/freshness.h"
#include "tools/regen/heirs.h"
#include "tools/regen/line_counts.h"
#include "tools/regen/namesakes.h"
#include "tools/regen/renames.h"
#include "tools/regen/review.h"

#include <inttypes.h>
#include <stdlib.h>

#define FOLDER_LOCK ".regen.lock"

typedef struct {
    tc_case_hashes hashes;
    uint64_t position;
} new_line;

typedef struct {
    const tc_acceptance *acceptance;
    tc_sorter *sorter;
    tc_sorted pending;
    bool is_pending_used;
    const tc_suite *suite;     /* at hand */
    const char *path, *prefix; /* its golden file, and "suite/" */
    tc_arena arena, scratch;
    uint64_t n_selected, n_refused, n_unaccepted;

    tc_namesakes namesakes;
    const char *namesake; /* a spec that has cases in the file at hand, or NULL */
    uint64_t n_namesake_kept, n_namesake_replaced;

    bool has_sought_heirs, keeps_orphans;
    uint64_t n_orphans_kept;

    tc_case_hashes old; /* of the line at hand */
    new_line new;
    tc_renames renames; /* these two are of the file at hand */
    tc_line_counts counts;
    tc_old_values old_values;
} acceptor;

static bool has_line_for(const tc_specs *specs, const char *id, tc_arena *scratch)
{
    uint64_t ordinal;
    tc_case c;
    tc_arena_reset(scratch);
    return tc_specs_find(specs, id, scratch, &ordinal) &&
           tc_specs_case(specs, ordinal, scratch, &c) != TC_SLOT_NO_MEMORY && c.wants_golden;
}

static bool collect(const tc_entry_summary *entry, void *context, tc_error *err)
{
    acceptor *a = context;
    const bool is_selected =
        tc_patterns_select(a->acceptance->patterns, a->acceptance->n_patterns, entry->id);
    a->n_selected += is_selected;
    if (!entry->wants_golden || entry->status == TC_SKIP)
        return true;
    if (entry->kinds && !(entry->kinds & ~TC_GOLDEN_KINDS))
        a->n_unaccepted +=
            !is_selected || !has_line_for(a->acceptance->specs, entry->id, &a->scratch);
    if (!is_selected)
        return true;
    if (entry->has_hashes && !(entry->kinds & ~TC_GOLDEN_KINDS))
        return tc_sorter_add(a->sorter, entry->id, &(new_line){entry->hashes, entry->position},
                             sizeof(new_line), err);
    a->n_refused++;
    return true;
}

static bool next_entry(void *context, tc_golden_entry *entry, tc_error *err)
{
    acceptor *a = context;
    int order = -1;
    for (; order < 0; a->is_pending_used = order <= 0) {
        if (a->is_pending_used && !tc_sorter_next(a->sorter, &a->pending, err))
            return false;
        order = a->pending.key ? strncmp(a->pending.key, a->prefix, strlen(a->prefix)) : 1;
    }
    entry->id = order == 0 ? a->pending.key : NULL;
    if (entry->id)
        memcpy(&a->new, a->pending.payload, sizeof a->new);
    entry->hashes = a->new.hashes;
    return true;
}

/* Whether the id is a case of another spec that uses the same golden file, which is then noted. */
static bool is_of_namesake(acceptor *a, const char *id, bool *answer, tc_error *err)
{
    const tc_namesake *other;
    if (!tc_namesakes_find(&a->namesakes, &other, err))
        return false;
    while (other && !has_line_for(other->specs, id, &a->scratch))
        other = other->next;
    *answer = other != NULL;
    if (other)
        a->namesake = other->path;
    return !a->scratch.failed || tc_fail_memory(err);
}

/* A line that is kept can still be matched by the cases that are selected. */
static bool keep_for_heirs(acceptor *a, const char *id, bool *is_kept, tc_error *err)
{
    const tc_acceptance *it = a->acceptance;
    const tc_accepted_cases accepted = {it->specs, it->run, it->patterns, it->n_patterns};
    if (!a->has_sought_heirs &&
        !tc_heirs_are_left_out(&accepted, a->suite, a->path, &a->keeps_orphans, err))
        return false;
    a->has_sought_heirs = true;
    *is_kept = a->keeps_orphans;
    a->n_orphans_kept += *is_kept;
    return !*is_kept ||
           tc_renames_add(&a->renames,
                          &(tc_line_change){id, .change = TC_LINE_REMOVED, .old = a->old}, err);
}

static bool is_wanted(void *context, const char *id, bool *answer, tc_error *err)
{
    acceptor *a = context;
    const bool is_of_suite = strncmp(id, a->prefix, strlen(a->prefix)) == 0;
    *answer = is_of_suite && has_line_for(a->acceptance->specs, id, &a->scratch);
    if (a->scratch.failed)
        return tc_fail_memory(err);
    if (*answer)
        return true;
    if (is_of_suite && !is_of_namesake(a, id, answer, err))
        return false;
    a->n_namesake_kept += *answer;
    return *answer || keep_for_heirs(a, id, answer, err);
}

static bool count_line(void *context, const tc_line_change *line, tc_error *err)
{
    acceptor *a = context;
    if (line->change == TC_LINE_REMOVED && a->keeps_orphans)
        return true;
    const bool has_moved = line->change && line->change < TC_LINE_ADDED;
    return tc_line_counts_add(&a->counts, line, err) &&
           (!has_moved || tc_old_values_want(&a->old_values, line, err));
}

static void keep_old_hashes(void *context, const tc_case_hashes *old)
{
    ((acceptor *)context)->old = *old;
}

static bool note_change(void *context, const char *id, unsigned change, tc_error *err)
{
    acceptor *a = context;
    const tc_line_change line = {id, NULL, change, a->old, a->new.hashes, a->new.position};
    if (a->acceptance->has_changed)
        *a->acceptance->has_changed = true;
    if (change >= TC_LINE_ADDED)
        return tc_renames_add(&a->renames, &line, err);
    bool is_shared = false;
    if (!is_of_namesake(a, id, &is_shared, err))
        return false;
    a->n_namesake_replaced += is_shared;
    return count_line(a, &line, err);
}

static void report_namesake(acceptor *a, const tc_suite *suite, const char *path, tc_text *report)
{
    if (a->namesake)
        tc_text_printf(
            report,
            "warning: %s has the suite name '%s' too, so it shares %s. Of its lines, %" PRIu64
            " stayed and %" PRIu64
            " changed. Give one spec another 'suite', or its own --golden folder\n",
            a->namesake, suite->name, path, a->n_namesake_kept, a->n_namesake_replaced);
    a->namesake = NULL;
    a->n_namesake_kept = a->n_namesake_replaced = 0;
}

static void report_orphans(acceptor *a, tc_text *report)
{
    if (a->n_orphans_kept)
        tc_text_printf(
            report,
            "%s keeps %" PRIu64
            " orphaned line%s for now, as -k leaves out new cases that may be old ones renamed\n",
            a->path, a->n_orphans_kept, tc_plural(a->n_orphans_kept));
    a->n_orphans_kept = 0;
    a->has_sought_heirs = a->keeps_orphans = false;
}

static bool update_suite(acceptor *a, const tc_suite *suite, tc_text *report, tc_error *err)
{
    a->suite = suite;
    const char *path = a->path = tc_golden_path(a->acceptance->golden_dir, suite, &a->arena);
    a->prefix = tc_arena_printf(&a->arena, "%s/", suite->name);
    if (!path || !a->prefix)
        return tc_fail_memory(err);
    const tc_goldens *at_start = a->acceptance->at_start;
    const tc_golden_update update = {
        next_entry,
        is_wanted,
        note_change,
        a,
        a->acceptance->is_dry_run,
        at_start->files ? &at_start->files[suite - at_start->suites].lookup : NULL,
        keep_old_hashes};
    if (!tc_golden_apply(path, &update, err) || !tc_renames_settle(&a->renames, count_line, a, err))
        return false;
    tc_line_counts_report(&a->counts, path, report);
    report_namesake(a, suite, path, report);
    report_orphans(a, report);
    tc_line_counts_free(&a->counts);
    tc_renames_free(&a->renames);
    return true;
}

/* As their cases' ids sort, in which a slash follows the name. */
static int compare_suites(const void *left, const void *right)
{
    const char *a = (*(const tc_suite *const *)left)->name,
               *b = (*(const tc_suite *const *)right)->name;
    for (; *a && *a == *b; a++)
        b++;
    return (*a ? *a : '/') - (*b ? *b : '/');
}

static bool update_suites(acceptor *a, tc_text *report, tc_error *err)
{
    if (!tc_freshness_check_run(a->acceptance->run, err) ||
        !tc_freshness_check_specs(a->acceptance->run, a->acceptance->specs, err)) {
        tc_text_puts(report, TC_NOTHING_ACCEPTED);
        return false;
    }
    size_t n_suites;
    const tc_suite *loaded = tc_specs_suites(a->acceptance->specs, &n_suites);
    const tc_suite **suites = TC_NEW(&a->arena, const tc_suite *, n_suites);
    if (!suites)
        return tc_fail_memory(err);
    for (size_t i = 0; i < n_suites; i++)
        suites[i] = &loaded[i];
    qsort(suites, n_suites, sizeof *suites, compare_suites);
    for (size_t i = 0; i < n_suites; i++)
        if (!update_suite(a, suites[i], report, err))
            return false;
    return true;
}

/* Without the lock, a whole later regen could pass between the look at the inputs and the writing.
 */
static bool update_folder(acceptor *a, tc_text *report, tc_error *err)
{
    const char *dir = a->acceptance->golden_dir;
    const char *lock_path = tc_arena_printf(&a->arena, "%s/" FOLDER_LOCK, dir);
    if (!lock_path)
        return tc_fail_memory(err);
    const int lock = tc_file_make_dirs(dir, err) ? tc_golden_lock(lock_path, err) : -1;
    if (lock < 0)
        return false;
    const bool ok = update_suites(a, report, err);
    tc_lock_remove(lock, lock_path);
    return ok;
}

/* The files have been written, so an old run that has gone or is damaged fails nothing. */
static void review(acceptor *a, tc_text *report)
{
    const tc_acceptance *acceptance = a->acceptance;
    tc_error err;
    if (!tc_old_values_find(&a->old_values, acceptance->run, acceptance->baseline, &err) ||
        !tc_review(&a->old_values, acceptance->run,
                   acceptance->program ? acceptance->program : "tilecheck", report, &err))
        tc_text_printf(report, "warning: the old and new values could not be compared: %s%s%s\n",
                       err.file, err.file[0] ? ": " : "", err.msg);
}

bool tc_accept(const tc_acceptance *acceptance, tc_text *report, tc_error *err)
{
    acceptor a = {.acceptance = acceptance,
                  .sorter = tc_sorter_new(TC_SORTER_BYTES, err),
                  .is_pending_used = true,
                  .namesakes = {.own = acceptance->specs,
                                .codelets = acceptance->codelets,
                                .golden_dir = acceptance->golden_dir}};
    const bool ok =
        a.sorter && tc_run_each(acceptance->run, collect, &a, err) &&
        (a.n_selected ||
         tc_fail(err, TC_IN_FILE(tc_run_folder(acceptance->run)),
                 "-k selects no case of this run; `tilecheck show RUN -k '*'` lists them")) &&
        (acceptance->is_dry_run ? update_suites : update_folder)(&a, report, err);
    if (ok && report->length == 0)
        tc_text_puts(report, "Golden files: 0 added, 0 changed, 0 removed\n");
    tc_sorter_free(a.sorter);
    if (ok)
        review(&a, report);
    if (a.n_refused)
        tc_text_printf(report, "%" PRIu64 " failed case%s kept any old golden line\n", a.n_refused,
                       tc_plural(a.n_refused));
    if (a.n_unaccepted)
        tc_text_printf(
            report,
            "Not selected, so not accepted: %" PRIu64
            " case%s that only a golden line failed, and that the count below has as passed\n",
            a.n_unaccepted, tc_plural(a.n_unaccepted));
    if (acceptance->is_dry_run)
        tc_text_puts(report, "This was a dry run: no golden file was written\n");
    tc_namesakes_free(&a.namesakes);
    tc_arena_free(&a.arena);
    tc_arena_free(&a.scratch);
    tc_renames_free(&a.renames);
    tc_line_counts_free(&a.counts);
    tc_old_values_free(&a.old_values);
    return ok && (!report->failed || tc_fail_memory(err));
}

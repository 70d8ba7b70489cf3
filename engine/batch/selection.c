/* Applies -k, --failed-in, --nightly and --shard, and expands no more cases than they need. */
#include "engine/batch/selection.h"

#include "engine/codelet/case.h"
#include "engine/codelet/nonce.h"
#include "engine/codelet/vet.h"
#include "engine/support/pattern.h"
#include "engine/trace/run.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* One mistake in a matrix can give every case a message of its own. */
enum { ERRORS_SHOWN_PER_TEST = 8 };

typedef struct {
    const tc_specs *specs;
    const tc_filter *filter;
    const tc_selection_hooks *hooks;
    tc_selection *selection;
    tc_arena scratch;

    bool *has_matched;           /* by pattern */
    size_t looked_up;            /* the pattern that is being looked up */
    size_t *loose, n_loose;      /* the patterns that cannot be, and so are tried on every id */
    tc_ordinals failures, named; /* by --failed-in, and by the patterns that were looked up */

    tc_error why_no_kernel; /* for the first such case */
    uint64_t n_invalid;
    tc_loc failing_test;
    size_t n_shown;
    uint64_t shown[ERRORS_SHOWN_PER_TEST]; /* hashes of that test's messages */
    uint64_t last_shown;
} selector;

bool tc_shard_parse(const char *text, tc_shard *shard)
{
    char *end;
    if (!isdigit((unsigned char)text[0]))
        return false;
    unsigned long index = strtoul(text, &end, 10);
    if (end[0] != '/' || !isdigit((unsigned char)end[1]))
        return false;
    unsigned long count = strtoul(end + 1, &end, 10);
    if (*end || index < 1 || index > count || count > TC_SHARDS_MAX)
        return false;
    *shard = (tc_shard){(uint32_t)index, (uint32_t)count};
    return true;
}

bool tc_shard_holds(tc_shard shard, const char *id)
{
    return shard.count == 0 || tc_hash_text(id, 0) % shard.count + 1 == shard.index;
}

bool tc_selection_check_no_stop(const tc_selection_hooks *hooks, tc_error *err)
{
    return !hooks->should_stop || !hooks->should_stop(hooks->report_context) ||
           tc_fail(err, TC_NOWHERE, "stopped");
}

static bool find(selector *s, const char *id, uint64_t *ordinal)
{
    return tc_specs_find(s->specs, id, &s->scratch, ordinal);
}

static bool add_if_failed(const tc_entry_summary *entry, void *context, tc_error *err)
{
    selector *s = context;
    uint64_t ordinal;
    if (!tc_selection_check_no_stop(s->hooks, err))
        return false;
    if (entry->status != TC_FAIL)
        return true;
    tc_arena_reset(&s->scratch);
    if (find(s, entry->id, &ordinal))
        return tc_ordinals_add(&s->failures, ordinal, err);
    s->selection->n_failures_gone++;
    return !s->scratch.failed || tc_fail_memory(err);
}

static bool add_failures(selector *s, tc_error *err)
{
    const char *folder = s->filter->failed_in;
    tc_run *run = tc_run_open(folder, err);
    if (!run)
        return false;
    bool ok = tc_run_each(run, add_if_failed, s, err);
    s->selection->failed_in_is_unfinished = !tc_run_is_finished(run);
    tc_run_close(run);
    tc_ordinals_sort(&s->failures);
    if (!ok || tc_ordinals_count(&s->failures))
        return ok;
    if (s->selection->n_failures_gone)
        return tc_fail(err, TC_IN_FILE(folder),
                       "none of this run's failures is a case of these specs; name the specs "
                       "that it ran");
    return tc_fail(err, TC_IN_FILE(folder), "no case failed in this run%s, so none is selected",
                   s->selection->failed_in_is_unfinished ? ", which is unfinished" : "");
}

static void add_named(void *context, uint64_t ordinal)
{
    selector *s = context;
    if (s->filter->failed_in && !tc_ordinals_contain(&s->failures, ordinal))
        return;
    s->has_matched[s->looked_up] = true;
    s->scratch.failed |= !tc_ordinals_add(&s->named, ordinal, NULL);
}

/* Whole ids, and the starts of ids, are looked up without expanding anything else. */
static bool look_up_patterns(selector *s, tc_error *err)
{
    tc_matcher matcher = tc_specs_matcher(s->filter->n_patterns, add_named, s);
    for (s->looked_up = 0; s->looked_up < s->filter->n_patterns; s->looked_up++) {
        const char *pattern = s->filter->patterns[s->looked_up];
        uint64_t ordinal;
        if (!tc_selection_check_no_stop(s->hooks, err))
            return false;
        tc_arena_reset(&s->scratch);
        if (find(s, pattern, &ordinal))
            add_named(s, ordinal);
        else if (!tc_specs_match(s->specs, pattern, &matcher, &s->scratch))
            s->loose[s->n_loose++] = s->looked_up;
        if (s->scratch.failed)
            return tc_fail_memory(err);
    }
    tc_ordinals_sort(&s->named);
    return true;
}

/* The only cases that need expanding; NULL if all do. */
static const tc_ordinals *list_candidates(const selector *s)
{
    if (s->filter->n_patterns && !s->n_loose)
        return &s->named;
    return s->filter->failed_in ? &s->failures : NULL;
}

static bool matches(selector *s, uint64_t ordinal, const char *id)
{
    bool any = s->filter->n_patterns == 0 || tc_ordinals_contain(&s->named, ordinal);
    for (size_t i = 0; i < s->n_loose; i++)
        if (tc_pattern_matches((tc_pattern){s->filter->patterns[s->loose[i]], false}, id))
            any = s->has_matched[s->loose[i]] = true;
    return any;
}

static void report_once(selector *s, const tc_case *c, const tc_error *problem)
{
    s->n_invalid++;
    if (c->at.file != s->failing_test.file || c->at.line != s->failing_test.line ||
        c->at.col != s->failing_test.col) {
        s->failing_test = c->at;
        s->n_shown = 0;
    }
    uint64_t hash = tc_hash_text(problem->msg, problem->line);
    for (size_t i = 0; i < s->n_shown; i++)
        if (s->shown[i] == hash)
            return;
    if (s->n_shown == ERRORS_SHOWN_PER_TEST)
        return;
    s->shown[s->n_shown++] = hash;
    /* Tests that share a source share its error. */
    hash = tc_hash_text(problem->file, hash + problem->col);
    if (hash == s->last_shown)
        return;
    s->last_shown = hash;
    s->hooks->report(problem, s->hooks->report_context);
}

static bool consider(selector *s, uint64_t ordinal, tc_error *err)
{
    tc_selection *selection = s->selection;
    tc_case c;
    tc_arena_reset(&s->scratch);
    tc_slot slot = tc_specs_case(s->specs, ordinal, &s->scratch, &c);
    if (slot == TC_SLOT_NO_MEMORY)
        return tc_fail_memory(err);
    if (slot == TC_SLOT_UNDEFINED && s->filter->n_patterns == 0)
        selection->n_undefined++;
    if ((slot != TC_SLOT_CASE && slot != TC_SLOT_NO_KERNEL) || !matches(s, ordinal, c.id))
        return true;
    if (s->hooks->visit && !s->hooks->visit(s->hooks->visit_context, &c, err))
        return false;
    if (slot == TC_SLOT_NO_KERNEL) {
        if (selection->n_without_kernel++ == 0)
            tc_case_has_kernel(&c, &s->why_no_kernel);
        return true;
    }
    /* A failure of the night is wanted in the morning, with or without --nightly. */
    if (c.is_nightly && !s->filter->has_nightly && !s->filter->failed_in) {
        selection->n_nightly_left++;
        return true;
    }

    /* Every shard vets the whole batch, so all see the same errors and record the same files. */
    tc_case_state state = c.skip ? TC_CASE_OK : tc_case_vet(&c, &s->scratch, err);
    if (s->scratch.failed)
        return tc_fail_memory(err);
    if (state == TC_CASE_ERROR) {
        if (err->is_system)
            return false;
        report_once(s, &c, err);
        return true;
    }
    if (state == TC_CASE_UNDEFINED) {
        selection->n_undefined++;
        return true;
    }
    selection->n_cases++;
    uint64_t chain[] = {0, 0, ordinal};
    memcpy(chain, selection->hash.bytes, sizeof selection->hash.bytes);
    selection->hash = tc_hash_bytes(chain, sizeof chain);
    const bool is_ours = tc_shard_holds(s->filter->shard, c.id);
    if (!c.skip && tc_case_takes_run_nonce(&c)) {
        selection->takes_nonce = true;
        selection->shard_takes_nonce |= is_ours;
    }
    return !is_ours || tc_ordinals_add(&selection->cases, ordinal, err);
}

static bool explain_emptiness(const selector *s, tc_error *err)
{
    const tc_selection *selection = s->selection;
    if (selection->n_nightly_left)
        return tc_fail(err, TC_NOWHERE, "no case is selected: %" PRIu64 " would be, with --nightly",
                       selection->n_nightly_left);
    if (selection->n_without_kernel)
        return tc_fail(err, TC_NOWHERE, "no case is selected: %s", s->why_no_kernel.msg);
    if (selection->idle_pattern)
        return tc_fail(err, TC_NOWHERE,
                       "no case %smatches -k '%s'; `tilecheck list` prints the ids",
                       s->filter->failed_in ? "that failed " : "", selection->idle_pattern);
    if (selection->n_undefined)
        return tc_fail(err, TC_NOWHERE,
                       "no case is selected: the codelets define none of these combinations");
    return tc_fail(err, TC_NOWHERE, "no case is selected: the specs have none");
}

static bool select_cases(selector *s, tc_error *err)
{
    if ((s->filter->failed_in && !add_failures(s, err)) || !look_up_patterns(s, err))
        return false;
    const tc_ordinals *candidates = list_candidates(s);
    const uint64_t n = candidates ? tc_ordinals_count(candidates) : tc_specs_n_ordinals(s->specs);
    for (uint64_t i = 0; i < n; i++)
        if (!tc_selection_check_no_stop(s->hooks, err) ||
            !consider(s, candidates ? tc_ordinals_items(candidates)[i] : i, err))
            return false;
    if (s->n_invalid)
        return tc_fail(err, TC_NOWHERE, "%" PRIu64 " case%s cannot run as written", s->n_invalid,
                       tc_plural(s->n_invalid));
    for (size_t i = s->filter->n_patterns; i-- > 0;)
        if (!s->has_matched[i])
            s->selection->idle_pattern = s->filter->patterns[i];
    return s->selection->n_cases > 0 || explain_emptiness(s, err);
}

bool tc_select(const tc_specs *specs, const tc_filter *filter, const tc_selection_hooks *hooks,
               tc_selection *selection, tc_error *err)
{
    tc_arena arena = {0};
    *selection = (tc_selection){0};
    selector s = {
        .specs = specs,
        .filter = filter,
        .hooks = hooks,
        .selection = selection,
        .loose = TC_NEW(&arena, size_t, filter->n_patterns),
        .has_matched = TC_NEW(&arena, bool, filter->n_patterns),
    };
    bool ok = s.loose && s.has_matched ? select_cases(&s, err) : tc_fail_memory(err);
    tc_ordinals_free(&s.failures);
    tc_ordinals_free(&s.named);
    tc_arena_free(&s.scratch);
    tc_arena_free(&arena);
    return ok;
}

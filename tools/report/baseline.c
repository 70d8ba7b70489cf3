/* Works from the two indexes. Records are read only to learn which cases a difference in --set has
 * changed, and for the notes of a case whose mismatch has gone. */
#include "tools/report/baseline.h"

#include "engine/batch/defaults.h"
#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/spec/keys.h"
#include "tools/report/notes.h"
#include "tools/wording/rerun.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint64_t id_hash;
    uint64_t params_hash, inputs_hash; /* the second is 0 if the case was cut short */
    uint32_t kinds;
} old_failure;

static bool has_line(const tc_manifest *manifest, const char *key, const char *value)
{
    for (size_t i = 0; i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, key) == 0 &&
            strcmp(manifest->lines[i].value, value) == 0)
            return true;
    return false;
}

static uint64_t hash_sets(const tc_manifest *manifest)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, TC_MANIFEST_KEY_SET) == 0)
            hash = tc_hash_text(manifest->lines[i].value, hash);
    return hash;
}

/* Keys such as `expect` and `tolerance` are no parameters, so a record does not show them. */
static bool sets_test_key_alone(const tc_manifest *one, const tc_manifest *other, tc_arena *arena)
{
    size_t n_sets;
    const char **sets = tc_provenance_values(one, TC_MANIFEST_KEY_SET, arena, &n_sets);
    for (size_t i = 0; i < n_sets; i++) {
        const char *key = tc_arena_string(arena, sets[i], strcspn(sets[i], "="));
        if (key && tc_keys_find(tc_test_keys, TC_TEST_KEY_COUNT, key) < TC_TEST_KEY_COUNT &&
            !has_line(other, TC_MANIFEST_KEY_SET, sets[i]))
            return true;
    }
    return false;
}

static double timeout_of(const tc_manifest *manifest)
{
    const char *seconds = tc_manifest_get(manifest, TC_MANIFEST_KEY_TIMEOUT);
    return seconds ? strtod(seconds, NULL) : TC_DEFAULT_TIMEOUT_SECONDS;
}

static bool keeps_golden_folder(const tc_manifest *then, const tc_manifest *now)
{
    const char *old = tc_manifest_get(then, TC_MANIFEST_KEY_GOLDEN);
    const char *new = tc_manifest_get(now, TC_MANIFEST_KEY_GOLDEN);
    return old && new && !tc_manifest_get(now, TC_MANIFEST_KEY_DRY_RUN) &&
           (strcmp(old, new) == 0 || tc_path_is_same(old, new));
}

static void compare_settings(tc_baseline *b)
{
    const tc_manifest *then = tc_run_manifest(b->run), *now = tc_run_manifest(b->later);
    b->sets_differ = hash_sets(then) != hash_sets(now);
    b->sets_differ_in_judging =
        sets_test_key_alone(then, now, &b->arena) || sets_test_key_alone(now, then, &b->arena);
    b->lacks_strict = tc_manifest_get(then, TC_MANIFEST_KEY_STRICT) &&
                      !tc_manifest_get(now, TC_MANIFEST_KEY_STRICT);
    b->lacks_golden = !keeps_golden_folder(then, now);
    b->has_longer_timeout = timeout_of(now) > timeout_of(then);
    b->has_other_executor = !tc_manifest_get(then, TC_MANIFEST_KEY_EXTERNAL) !=
                            !tc_manifest_get(now, TC_MANIFEST_KEY_EXTERNAL);
}

static bool describe_case(tc_baseline *b, tc_run *run, const tc_entry_summary *entry,
                          old_failure *it, tc_error *err)
{
    *it = (old_failure){.id_hash = tc_hash_text(entry->id, 0), .kinds = entry->kinds};
    if (!b->sets_differ)
        return true;
    tc_record record;
    tc_arena_reset(&b->scratch);
    if (!tc_run_read(run, entry->position, &b->scratch, &record, err))
        return false;
    for (const tc_record_param *param = record.params; param < record.params + record.n_params;
         param++)
        it->params_hash = tc_hash_text(param->value, tc_hash_text(param->name, it->params_hash));
    if (entry->has_hashes)
        it->inputs_hash = tc_hash_short(&entry->hashes.inputs, sizeof entry->hashes.inputs, 0);
    return true;
}

static bool remember(const tc_entry_summary *entry, void *context, tc_error *err)
{
    tc_baseline *b = context;
    old_failure failure;
    if (entry->status != TC_FAIL)
        return entry->status == TC_SKIP ||
               tc_ordinals_add(&b->passes, tc_hash_text(entry->id, 0), err);
    if (!describe_case(b, b->run, entry, &failure, err))
        return false;
    tc_text_append(&b->failures, &failure, sizeof failure);
    return !b->failures.failed || tc_fail_memory(err);
}

static size_t count_old_failures(const tc_baseline *b)
{
    return b->failures.length / sizeof(old_failure);
}

static int compare_failures(const void *left, const void *right)
{
    const old_failure *a = left, *b = right;
    return (a->id_hash > b->id_hash) - (a->id_hash < b->id_hash);
}

bool tc_baseline_start(tc_baseline *baseline, tc_run *later, tc_error *err)
{
    baseline->later = later;
    compare_settings(baseline);
    if (!tc_run_each(baseline->run, remember, baseline, err))
        return false;
    tc_ordinals_sort(&baseline->passes);
    if (baseline->failures.length)
        qsort(baseline->failures.bytes, count_old_failures(baseline), sizeof(old_failure),
              compare_failures);
    return !baseline->arena.failed || tc_fail_memory(err);
}

static const old_failure *find_failure(const tc_baseline *b, const char *id)
{
    const old_failure wanted = {.id_hash = tc_hash_text(id, 0)};
    return b->failures.length ? bsearch(&wanted, b->failures.bytes, count_old_failures(b),
                                        sizeof wanted, compare_failures)
                              : NULL;
}

uint32_t tc_baseline_kinds(const tc_baseline *baseline, const char *id)
{
    const old_failure *old = find_failure(baseline, id);
    return old ? old->kinds : 0;
}

/* Why a pass does not show that the old failure is gone; NULL if it does. */
static const char *find_doubt(const tc_baseline *b, const old_failure *old, const old_failure *now,
                              uint32_t note_kinds)
{
    if (b->sets_differ_in_judging || old->params_hash != now->params_hash ||
        (old->inputs_hash && old->inputs_hash != now->inputs_hash))
        return "--set gave it other values";
    if (b->has_other_executor)
        return "only one of the runs had --results";
    if (b->lacks_golden && old->kinds & TC_GOLDEN_KINDS)
        return "its golden line did not judge it here";
    if (b->has_longer_timeout && old->kinds & TC_KIND_BIT(TC_TIMEOUT))
        return "it had a longer --timeout here";
    if (b->lacks_strict && note_kinds & TC_KIND_BIT(TC_NOTE))
        return "it has a note, and ran without --strict here";
    return note_kinds & old->kinds ? "its finding is allowed or expected here" : NULL;
}

static bool count_pass(tc_baseline *b, const old_failure *old, const tc_entry_summary *entry,
                       tc_error *err)
{
    old_failure now;
    if (!describe_case(b, b->later, entry, &now, err))
        return false;
    const char *doubt = find_doubt(b, old, &now, entry->note_kinds);
    if (!doubt && old->kinds & TC_KIND_BIT(TC_MISMATCH) && entry->note_kinds) {
        tc_record record;
        tc_arena_reset(&b->scratch);
        if (!tc_run_read(b->later, entry->position, &b->scratch, &record, err))
            return false;
        doubt = tc_notes_hide_mismatch(&record) ? "a note says that wrong values would pass here"
                                                : NULL;
    }
    tc_named_cases *cases = doubt ? &b->incomparable : &b->fixed;
    if (cases->n_cases++ < TC_BASELINE_NAMED)
        cases->lines[cases->n_cases - 1] =
            doubt ? tc_arena_printf(&b->arena, "not comparable: %s (%s)", entry->id, doubt)
                  : tc_arena_printf(&b->arena, "fixed: %s", entry->id);
    return !b->arena.failed || tc_fail_memory(err);
}

/* Beside another finding, a golden one is only its echo. */
static bool fails_in_a_new_way(uint32_t old_kinds, uint32_t kinds)
{
    const uint32_t causes = kinds & ~TC_GOLDEN_KINDS ? kinds & ~TC_GOLDEN_KINDS : kinds;
    return (causes & ~old_kinds) != 0;
}

bool tc_baseline_compare(tc_baseline *baseline, const tc_entry_summary *entry,
                         tc_failure_history *history, tc_error *err)
{
    const old_failure *old = find_failure(baseline, entry->id);
    if (entry->status != TC_FAIL)
        return entry->status == TC_SKIP || !old || count_pass(baseline, old, entry, err);
    *history = !old                                           ? TC_FAILURE_NEW
               : fails_in_a_new_way(old->kinds, entry->kinds) ? TC_FAILURE_CHANGED
                                                              : TC_FAILURE_STILL;
    baseline->n_failures[*history]++;
    baseline->n_not_run_before +=
        !old && !tc_ordinals_contain(&baseline->passes, tc_hash_text(entry->id, 0));
    return true;
}

static void put_count(tc_text *out, uint64_t n_cases, const char *what)
{
    if (n_cases)
        tc_text_printf(out, "; %" PRIu64 " of %s", n_cases, what);
}

static void put_named(tc_text *out, const tc_named_cases *cases)
{
    for (size_t i = 0; i < TC_MIN(cases->n_cases, TC_BASELINE_NAMED); i++)
        tc_text_printf(out, "  %s\n", cases->lines[i]);
    if (cases->n_cases > TC_BASELINE_NAMED)
        tc_text_printf(out, "  and %" PRIu64 " more\n", cases->n_cases - TC_BASELINE_NAMED);
}

static void put_settings(tc_text *out, const tc_baseline *b)
{
    tc_text then = {0}, now = {0};
    tc_rerun_settings(&then, tc_run_manifest(b->run));
    tc_rerun_settings(&now, tc_run_manifest(b->later));
    if (strcmp(tc_text_string(&then), tc_text_string(&now)) != 0)
        tc_text_printf(out, "  The settings differ: that run had%s, and this one has%s\n",
                       then.length ? then.bytes : " none", now.length ? now.bytes : " none");
    out->failed |= then.failed || now.failed;
    tc_text_free(&then);
    tc_text_free(&now);
}

void tc_baseline_summarise(tc_text *out, const tc_baseline *baseline)
{
    const uint64_t *n = baseline->n_failures;
    const uint64_t n_met = n[TC_FAILURE_CHANGED] + n[TC_FAILURE_STILL] + baseline->fixed.n_cases +
                           baseline->incomparable.n_cases;
    tc_text_printf(
        out, "Against %s%s: %" PRIu64 " new, %" PRIu64 " still failing, %" PRIu64 " fixed",
        tc_run_folder(baseline->run), tc_run_is_finished(baseline->run) ? "" : " (unfinished)",
        n[TC_FAILURE_NEW] + n[TC_FAILURE_CHANGED], n[TC_FAILURE_STILL], baseline->fixed.n_cases);
    put_count(out, n[TC_FAILURE_CHANGED], "the new failed there in another way");
    put_count(out, baseline->n_not_run_before, "the new did not run there");
    put_count(out, baseline->incomparable.n_cases, "its failures passed here on other terms");
    put_count(out, count_old_failures(baseline) - n_met, "its failures did not run here");
    tc_text_puts(out, "\n");
    put_named(out, &baseline->fixed);
    put_named(out, &baseline->incomparable);
    put_settings(out, baseline);
}

void tc_baseline_free(tc_baseline *baseline)
{
    tc_text_free(&baseline->failures);
    tc_ordinals_free(&baseline->passes);
    tc_arena_free(&baseline->arena);
    tc_arena_free(&baseline->scratch);
}

/* The summary has the table of casts, the failures, the notes, coverage, what was left out, and the
 * counts, in that order. */
#include "tools/report/summary.h"

#include "engine/support/escape.h"
#include "tools/report/coverage_summary.h"
#include "tools/wording/findings.h"
#include "tools/wording/run_state.h"

#include <inttypes.h>

enum { PAIRS_WORTH_A_TABLE = 8 };

typedef struct {
    const tc_tally *tally;
    const char *program;
    tc_kept_notes source_notes; /* those that stand under a failure already */
    tc_arena arena, scratch;
} failure_writer;

static bool put_failure(tc_text *text, failure_writer *w, const tc_group *group, size_t example,
                        const char *remark, tc_error *err)
{
    const tc_tally *tally = w->tally;
    tc_record record;
    tc_arena_reset(&w->scratch);
    if (!tc_run_read(tally->run, group->examples[example].positions[0], &w->scratch, &record, err))
        return false;
    tc_finding *shown = TC_NEW(&w->scratch, tc_finding, record.n_findings);
    size_t n_shown = 0;
    for (size_t i = 0; shown && i < record.n_findings; i++)
        if (record.findings[i].kind != TC_NOTE ||
            tc_notes_place_under_case(&tally->notes, &w->source_notes, record.findings[i].message,
                                      &w->arena))
            shown[n_shown++] = record.findings[i];
    record.findings = shown;
    record.n_findings = n_shown;
    tc_text_printf(text, "  FAIL %s%s\n", record.id, remark);
    if (group->cause.section == TC_FAILURE_CHANGED) {
        tc_text_puts(text, "    in the baseline: ");
        tc_kinds_text(text, tc_baseline_kinds(&tally->baseline, record.id));
        tc_text_puts(text, "\n");
    }
    tc_findings_text(text, "    ", w->program, tally->run, &record);
    return !(w->arena.failed || w->scratch.failed) || tc_fail_memory(err);
}

static bool put_group(tc_text *text, failure_writer *w, const tc_group *group, tc_error *err)
{
    static const char *const sections[] = {[TC_FAILURE_NEW] = "new: ",
                                           [TC_FAILURE_CHANGED] = "new kind of failure: ",
                                           [TC_FAILURE_STILL] = "still failing: "};
    const bool shows_all = w->tally->n_by_status[TC_FAIL] <= TC_GROUP_EXAMPLES;
    tc_text_printf(text, "%s%" PRIu64 " failed",
                   w->tally->baseline.run ? sections[group->cause.section] : "", group->n_cases);
    tc_group_describe(group, text);
    tc_text_puts(text, ": ");
    tc_kinds_text(text, group->cause.kinds | group->symptoms);
    tc_text_puts(text, "\n");
    const char *remark = shows_all || group->n_cases == 1 ? "" : " (the smallest)";
    for (size_t i = 0; i < (shows_all ? group->n_examples : 1); i++)
        if (!put_failure(text, w, group, i, remark, err))
            return false;
    tc_text_puts(text, "\n");
    return true;
}

static bool put_failures(tc_text *text, const tc_tally *tally, const char *program, tc_error *err)
{
    const tc_groups *groups = &tally->failures;
    failure_writer w = {.tally = tally, .program = program};
    uint64_t n_unshown = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < groups->n_items; i++) {
        if (i >= TC_GROUPS_SHOWN)
            n_unshown += groups->items[i]->n_cases;
        else
            ok = put_group(text, &w, groups->items[i], err);
    }
    if (n_unshown)
        tc_text_printf(text, "%" PRIu64 " more failed, in %zu smaller group%s; --json has all.\n\n",
                       n_unshown, groups->n_items - TC_GROUPS_SHOWN,
                       tc_plural(groups->n_items - TC_GROUPS_SHOWN));
    tc_arena_free(&w.arena);
    tc_arena_free(&w.scratch);
    return ok;
}

static void put_cast_table(tc_text *text, const tc_tally *tally)
{
    unsigned n_defined = 0, n_covered = 0;
    for (tc_type from = 0; from < TC_TYPE_COUNT; from++) {
        for (tc_type to = 0; to < TC_TYPE_COUNT; to++) {
            n_defined += tc_cast_is_defined(from, to);
            const uint64_t *counts = tally->n_casts[from][to];
            n_covered += tc_cast_is_defined(from, to) && (counts[TC_PASS] || counts[TC_FAIL]);
        }
    }
    if (n_covered < PAIRS_WORTH_A_TABLE)
        return;
    tc_text_printf(text,
                   "%u of %u cast pairs covered (cases passed; . no such cast, - not run)\n%-9s",
                   n_covered, n_defined, "from\\to");
    for (tc_type to = 0; to < TC_TYPE_COUNT; to++)
        tc_text_printf(text, " %5s", tc_types[to].name);
    for (tc_type from = 0; from < TC_TYPE_COUNT; from++) {
        tc_text_printf(text, "\n%-9s", tc_types[from].name);
        for (tc_type to = 0; to < TC_TYPE_COUNT; to++) {
            const uint64_t *counts = tally->n_casts[from][to];
            const int width = (int)TC_MAX(strlen(tc_types[to].name), 5);
            if (counts[TC_PASS] && !counts[TC_FAIL])
                tc_text_printf(text, " %*" PRIu64, width, counts[TC_PASS]);
            else
                tc_text_printf(text, " %*s", width,
                               counts[TC_FAIL]                ? "FAIL"
                               : tc_cast_is_defined(from, to) ? "-"
                                                              : ".");
        }
    }
    tc_text_puts(text, "\n\n");
}

static const char *count_of(const tc_manifest *manifest, const char *key)
{
    const char *count = tc_manifest_get(manifest, key);
    return count && strcmp(count, "0") != 0 ? count : NULL;
}

static void put_scope(tc_text *text, const tc_manifest *manifest)
{
    const char *value;
    if ((value = count_of(manifest, TC_MANIFEST_KEY_UNDEFINED)))
        tc_text_printf(text, "Left out: %s combination%s that the codelet does not define\n", value,
                       strcmp(value, "1") ? "s" : "");
    if ((value = count_of(manifest, TC_MANIFEST_KEY_NO_KERNEL)))
        tc_text_printf(text, "Left out: %s case%s that the chosen kind of kernel cannot run\n",
                       value, strcmp(value, "1") ? "s" : "");
    if ((value = count_of(manifest, TC_MANIFEST_KEY_NIGHTLY_LEFT)))
        tc_text_printf(text, "Left out: %s nightly case%s; add --nightly\n", value,
                       strcmp(value, "1") ? "s" : "");
    if ((value = tc_manifest_get(manifest, TC_MANIFEST_KEY_SHARD)))
        tc_text_printf(text, "This is only shard %s of its batch\n", value);
    if ((value = tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL)))
        tc_text_printf(text, "External results, from %s: no access was checked\n", value);
    if ((value = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN_OFF)) && value[0] == '-')
        tc_text_printf(text, "The golden judge was off (%s)\n", value);
}

void tc_summary_print_unfinished(FILE *out, const tc_run *run)
{
    tc_text text = {0};
    tc_unfinished_text(&text, run);
    if (text.length)
        tc_print(out, "%s\n", tc_text_string(&text));
    tc_text_free(&text);
}

bool tc_summary_print(FILE *out, const tc_tally *tally, const char *program, const char *remarks,
                      tc_error *err)
{
    tc_text text = {0};
    put_cast_table(&text, tally);
    bool ok = put_failures(&text, tally, program, err);
    tc_notes_summarise(&text, &tally->notes, program, tc_run_folder(tally->run));
    ok = ok && tc_coverage_summarise(&text, tally->run, err);
    put_scope(&text, tc_run_manifest(tally->run));
    tc_text_puts(&text, remarks ? remarks : "");
    if (tally->baseline.run)
        tc_baseline_summarise(&text, &tally->baseline);
    tc_text_puts(&text, "Started: ");
    tc_start_text(&text, tally->run, tally->names_command);
    tc_text_printf(&text, "\nTrace: %s (%s; nothing was run on an IPU by tilecheck)\n",
                   tc_run_folder(tally->run),
                   tc_manifest_get(tc_run_manifest(tally->run), TC_MANIFEST_KEY_EXTERNAL)
                       ? "external"
                       : "modelled");
    ok = ok && (!text.failed || tc_fail_memory(err));
    for (const char *line = text.bytes; ok && *line;) {
        const size_t length = strcspn(line, "\n");
        tc_print(out, "%.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
    tc_text_free(&text);
    if (!ok)
        return false;
    tc_summary_print_unfinished(out, tally->run);
    const uint64_t *counts = tally->n_by_status;
    fprintf(out, "%" PRIu64 " passed, %" PRIu64 " failed", counts[TC_PASS], counts[TC_FAIL]);
    if (counts[TC_SKIP])
        fprintf(out, ", %" PRIu64 " skipped", counts[TC_SKIP]);
    fputc('\n', out);
    return true;
}

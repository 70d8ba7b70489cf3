/* The summary has the table of casts, the failures, the notes, what was left out, and the counts,
 * in that order. */
#include "tools/report/summary.h"

#include "engine/support/escape.h"
#include "tools/wording/findings.h"

#include <inttypes.h>

enum { PAIRS_WORTH_A_TABLE = 8 };

static bool put_group(tc_text *text, const tc_tally *tally, const tc_group *group,
                      const char *program, tc_error *err)
{
    static const char *const sections[] = {
        [TC_FAILURE_NEW] = "new: ", [TC_FAILURE_STILL] = "still failing: "};
    const bool shows_all = tally->n_by_status[TC_FAIL] <= TC_GROUP_EXAMPLES;
    tc_text_printf(text, "%s%" PRIu64 " failed",
                   tally->baseline ? sections[group->cause.section] : "", group->n_cases);
    tc_group_describe(group, text);
    tc_text_puts(text, ": ");
    tc_kinds_text(text, group->cause.kinds);
    tc_text_puts(text, "\n");
    tc_arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (shows_all ? group->n_examples : 1); i++) {
        tc_record record;
        if (!(ok = tc_run_read(tally->run, group->examples[i].positions[0], &arena, &record, err)))
            break;
        tc_text_printf(text, "  FAIL %s%s\n", record.id,
                       shows_all || group->n_cases == 1 ? "" : " (the smallest)");
        tc_findings_text(text, "    ", program, tally->run, &record);
    }
    tc_text_puts(text, "\n");
    tc_arena_free(&arena);
    return ok;
}

static bool put_failures(tc_text *text, const tc_tally *tally, const char *program, tc_error *err)
{
    const tc_groups *groups = &tally->failures;
    uint64_t n_unshown = 0;
    for (size_t i = 0; i < groups->n_items; i++) {
        if (i >= TC_GROUPS_SHOWN)
            n_unshown += groups->items[i]->n_cases;
        else if (!put_group(text, tally, groups->items[i], program, err))
            return false;
    }
    if (n_unshown)
        tc_text_printf(text, "%" PRIu64 " more failed, in %zu smaller group%s; --json has all.\n\n",
                       n_unshown, groups->n_items - TC_GROUPS_SHOWN,
                       tc_plural(groups->n_items - TC_GROUPS_SHOWN));
    return true;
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

static void put_baseline(tc_text *text, const tc_tally *tally)
{
    tc_text_printf(
        text, "Against %s%s: %" PRIu64 " new, %" PRIu64 " still failing, %" PRIu64 " fixed",
        tc_run_folder(tally->baseline), tc_run_is_finished(tally->baseline) ? "" : " (unfinished)",
        tally->n_by_status[TC_FAIL] - tally->n_still_failing, tally->n_still_failing,
        tally->n_fixed);
    if (tally->n_not_run_before)
        tc_text_printf(text, "; %" PRIu64 " of the new did not run there", tally->n_not_run_before);
    if (tally->n_baseline_failures > tally->n_still_failing + tally->n_fixed)
        tc_text_printf(text, "; %" PRIu64 " of its failures did not run here",
                       tally->n_baseline_failures - tally->n_still_failing - tally->n_fixed);
    tc_text_puts(text, "\n");
    for (size_t i = 0; i < TC_MIN(tally->n_fixed, TC_FIXED_NAMED); i++)
        tc_text_printf(text, "  fixed: %s\n", tally->fixed[i]);
    if (tally->n_fixed > TC_FIXED_NAMED)
        tc_text_printf(text, "  and %" PRIu64 " more\n", tally->n_fixed - TC_FIXED_NAMED);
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
    const char *n_selected = tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_SELECTED);
    if (!tc_run_is_finished(run))
        tc_print(out, "%s is unfinished: it holds %" PRIu64 " of %s cases\n", tc_run_folder(run),
                 tc_run_count(run), n_selected ? n_selected : "its");
}

bool tc_summary_print(FILE *out, const tc_tally *tally, const char *program, const char *remarks,
                      tc_error *err)
{
    tc_text text = {0};
    put_cast_table(&text, tally);
    bool ok = put_failures(&text, tally, program, err);
    tc_notes_summarise(&text, &tally->notes, program, tc_run_folder(tally->run));
    put_scope(&text, tc_run_manifest(tally->run));
    tc_text_puts(&text, remarks ? remarks : "");
    if (tally->baseline)
        put_baseline(&text, tally);
    tc_text_printf(&text, "Trace: %s (%s; nothing was run on an IPU by tilecheck)\n",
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

/* Judges limits and the golden line, applies `allow` and negative tests, and sets the status. */
#include "engine/judge/verdict.h"

#include <inttypes.h>

/* Returns the finding, if there is one. `detail` may be NULL. */
static tc_finding *judge_limit(tc_limit limit, const char *key, const char *what, uint64_t actual,
                               const char *detail, tc_findings *findings)
{
    if (!limit.is_set || actual <= limit.most)
        return NULL;
    tc_finding *finding = tc_findings_add(
        findings, TC_LIMIT_EXCEEDED, "%" PRIu64 " %s, above the '%s' of %" PRIu64 "%s%s", actual,
        what, key, limit.most, detail ? "; " : "", detail ? detail : "");
    finding->expected = tc_arena_printf(findings->arena, "%" PRIu64, limit.most);
    finding->actual = tc_arena_printf(findings->arena, "%" PRIu64, actual);
    return finding;
}

static void judge_total_bytes(tc_limit limit, tc_tile_total total, tc_findings *findings)
{
    if (!limit.is_set)
        return;
    tc_finding *finding =
        judge_limit(limit, "max-tile-total-bytes", "bytes in all on the fullest tile",
                    tc_tile_total_bytes(total), tc_tile_total_describe(total).text, findings);
    if (finding)
        finding->tile = (int32_t)total.tile;
}

static void judge_limits(const tc_expect *expect, tc_case_totals totals, const tc_record *record,
                         tc_findings *findings)
{
    if (record->outcome.has_cycles)
        judge_limit(expect->cycles, "max-cycles",
                    tc_cycles_origins[record->outcome.cycles_origin].noun, record->outcome.cycles,
                    NULL, findings);
    else if (expect->cycles.is_set)
        tc_findings_add(findings, TC_NOTE,
                        "'max-cycles' was not checked: this run has no cycle estimate");
    judge_limit(expect->tile_bytes, "max-tile-bytes", "bytes on the fullest tile",
                record->max_tile_bytes, NULL, findings);
    judge_total_bytes(expect->tile_total_bytes, record->tile_total, findings);
    judge_limit(expect->regions, "max-regions", "var regions",
                (uint64_t)TC_MAX(totals.n_regions, 0), NULL, findings);
}

static void show_hashes(tc_finding *finding, tc_hash golden, tc_hash actual, tc_arena *arena)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(golden, digits);
    finding->expected = tc_arena_string(arena, digits, TC_HASH_DIGITS);
    tc_hash_format(actual, digits);
    finding->actual = tc_arena_string(arena, digits, TC_HASH_DIGITS);
}

bool tc_golden_results_moved(tc_golden_view golden, const tc_case_hashes *actual)
{
    const tc_case_hashes *line = golden.line;
    return line && tc_hash_equal(line->inputs, actual->inputs) &&
           !(tc_hash_equal(line->results, actual->results) &&
             tc_hash_equal(line->guards, actual->guards));
}

/* A line does not say which release wrote it, so the advice has a condition. */
static const char model_was_corrected[] =
    "the model was corrected to agree with the IPU's ISA manual on half infinities, failed casts "
    "to integers, "
    "subnormal floats and NaN payloads. By the rules of tilecheck 1.1, this case still gives its "
    "golden line. "
    "If the line is that old, upgrade it with `tilecheck regen`; if not, the kernel has changed "
    "how it treats those values";

static const char *explain_results(tc_golden_view golden, const tc_record *record)
{
    if (golden.is_of_release_1_1)
        return model_was_corrected;
    if (record->outcome.chances)
        return "the same inputs now give other results. The assembly uses random numbers, so its "
               "results also move if it takes them in another order or on other workers";
    return "the same inputs now give other results";
}

static void judge_golden(tc_golden_view golden, const tc_record *record, tc_findings *findings)
{
    const tc_case_hashes *line = golden.line, *actual = &record->hashes;
    if (!line) {
        tc_findings_add(findings, TC_GOLDEN_MISSING, "the golden file has no line for this case");
        return;
    }
    if (!tc_hash_equal(line->inputs, actual->inputs)) {
        show_hashes(tc_findings_add(findings, TC_GOLDEN_STALE,
                                    "the inputs hash moved: the case's parameters or data have "
                                    "changed since its golden line was written"),
                    line->inputs, actual->inputs, findings->arena);
        return;
    }
    if (!tc_hash_equal(line->results, actual->results))
        show_hashes(tc_findings_add(findings, TC_GOLDEN_MISMATCH, "the results hash moved: %s",
                                    explain_results(golden, record)),
                    line->results, actual->results, findings->arena);
    if (!tc_hash_equal(line->guards, actual->guards))
        show_hashes(tc_findings_add(findings, TC_GOLDEN_MISMATCH, "the guards hash moved: %s",
                                    golden.is_of_release_1_1
                                        ? model_was_corrected
                                        : "the same inputs now leave other guard and pad bytes"),
                    line->guards, actual->guards, findings->arena);
}

static void judge_negative_test(tc_kind wanted, tc_findings *findings)
{
    const uint32_t never_excused =
        TC_KIND_BIT(TC_CRASH) | TC_KIND_BIT(TC_TIMEOUT) | TC_KIND_BIT(TC_BAD_RESULTS);
    if (!findings->n_of_kind[wanted]) {
        tc_findings_add(findings, TC_MISMATCH,
                        "the test expects the finding '%s', which was not found",
                        tc_kinds[wanted].name)
            ->expected = tc_kinds[wanted].name;
        return;
    }
    for (tc_finding *it = findings->items; it < findings->items + findings->n_items; it++)
        it->is_note |= it->kind == wanted || !(TC_KIND_BIT(it->kind) & never_excused);
}

static void apply_allowances(const tc_expect *expect, bool was_cut_short, tc_findings *findings)
{
    for (tc_finding *it = findings->items; it < findings->items + findings->n_items; it++) {
        const char *reason = expect->allowed[it->kind];
        if (!reason || it->is_note)
            continue;
        it->is_note = !was_cut_short;
        const char *message =
            was_cut_short
                ? tc_arena_printf(findings->arena,
                                  "%s ('allow' does not cover a case that was cut short)",
                                  it->message)
                : tc_arena_printf(findings->arena, "%s (allowed: %s)", it->message, reason);
        it->message = message ? message : it->message;
    }
}

/* Then no golden line has seen the results, and yet the case may pass. */
static bool excuses_golden_line(const tc_expect *expect, const tc_findings *findings)
{
    return (expect->allowed[TC_GOLDEN_MISSING] && findings->n_of_kind[TC_GOLDEN_MISSING]) ||
           (expect->allowed[TC_GOLDEN_STALE] && findings->n_of_kind[TC_GOLDEN_STALE]);
}

void tc_verdict_give(const tc_case *c, tc_case_totals totals, tc_golden_view golden,
                     tc_findings *findings, tc_record *record)
{
    const bool is_negative = c->expect->finding != TC_NOTE;
    const bool golden_is_judged = golden.is_judged && c->wants_golden;
    if (record->has_hashes) {
        judge_limits(c->expect, totals, record, findings);
        if (golden_is_judged)
            judge_golden(golden, record, findings);
        if (!totals.has_checked_values && !is_negative &&
            (!golden_is_judged || excuses_golden_line(c->expect, findings)))
            tc_findings_add(
                findings, TC_NOTE,
                "nothing checked the values: %s no expected values and no golden line in force",
                totals.reference_has_failed ? "the reference failed, and the case has"
                                            : "the case has no reference,");
    } else if (!tc_findings_kinds(findings->items, findings->n_items)) {
        tc_findings_add(findings, TC_CRASH, "the case was cut short");
    }
    apply_allowances(c->expect, !record->has_hashes, findings);
    /* Last, so that `allow` cannot excuse the lack of the expected finding. */
    if (is_negative)
        judge_negative_test(c->expect->finding, findings);
    record->findings = findings->items;
    record->n_findings = findings->n_items;
    record->status = tc_findings_kinds(findings->items, findings->n_items) ? TC_FAIL : TC_PASS;
}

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

static void judge_data_bytes(tc_limit limit, uint64_t n_bytes, uint32_t tile, tc_findings *findings)
{
    if (!limit.is_set)
        return;
    tc_phrase where = {""};
    tc_phrase_add(&where, "that is tile %" PRIu32, tile);
    tc_finding *finding = judge_limit(limit, "max-tile-bytes", "bytes on the fullest tile", n_bytes,
                                      where.text, findings);
    if (finding)
        finding->tile = (int32_t)tile;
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
    judge_data_bytes(expect->tile_bytes, record->max_tile_bytes, totals.fullest_tile, findings);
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
    const bool has_same_results = tc_hash_equal(line->results, actual->results);
    if (!has_same_results)
        show_hashes(tc_findings_add(findings, TC_GOLDEN_MISMATCH, "the results hash moved: %s",
                                    explain_results(golden, record)),
                    line->results, actual->results, findings->arena);
    if (tc_hash_equal(line->guards, actual->guards))
        return;
    if (has_same_results && !findings->n_of_kind[TC_GUARD_OVERWRITTEN] && !golden.is_of_release_1_1)
        show_hashes(tc_findings_add(findings, TC_GOLDEN_STALE,
                                    "the guards hash moved, but the results are the same and every "
                                    "guard is intact: the guards have another size, as after a "
                                    "change of 'overread', or the line records a damaged one"),
                    line->guards, actual->guards, findings->arena);
    else
        show_hashes(tc_findings_add(findings, TC_GOLDEN_MISMATCH, "the guards hash moved: %s",
                                    golden.is_of_release_1_1
                                        ? model_was_corrected
                                        : "the same inputs now leave other guard and pad bytes"),
                    line->guards, actual->guards, findings->arena);
}

static void judge_negative_test(tc_kind wanted, bool reference_has_failed, tc_findings *findings)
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
    /* A reference's crash is not the kernel's. */
    if (reference_has_failed && TC_KIND_BIT(wanted) & never_excused)
        return;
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

/* False if no line vouches for the results, and yet the case may pass. */
static bool golden_line_is_in_force(const tc_case *c, tc_golden_view golden,
                                    const tc_record *record)
{
    const tc_case_hashes *line = golden.line;
    if (!golden.is_judged || !c->wants_golden)
        return false;
    if (!line)
        return !c->expect->allowed[TC_GOLDEN_MISSING];
    if (!tc_hash_equal(line->inputs, record->hashes.inputs))
        return !c->expect->allowed[TC_GOLDEN_STALE];
    return tc_hash_equal(line->results, record->hashes.results) ||
           !c->expect->allowed[TC_GOLDEN_MISMATCH];
}

/* For a case with no golden line in force. */
static void note_unchecked_values(const tc_expect *expect, const tc_case_totals *totals,
                                  tc_findings *findings)
{
    const char *why = NULL;
    if (totals->has_checked_values)
        why = expect->allowed[TC_MISMATCH] && findings->n_of_kind[TC_MISMATCH]
                  ? "'allow' excuses every mismatch, and the case has"
                  : NULL;
    else if (!totals->reference_has_failed)
        why = "the case has no reference, no expected values and";
    else if (expect->allowed[TC_CRASH] || expect->allowed[TC_TIMEOUT])
        why = "the reference failed, and the case has no expected values and";
    if (why && !totals->gaps.has_no_values)
        tc_findings_add(findings, TC_NOTE, "nothing checked the values: %s no golden line in force",
                        why);
}

/* Such an entry would hide the fault if it came back. The golden kinds depend on the run. */
static void note_idle_allowances(const tc_expect *expect, tc_findings *findings)
{
    for (tc_kind kind = 0; kind < TC_KIND_COUNT; kind++)
        if (expect->allowed[kind] && !findings->n_of_kind[kind] &&
            !(TC_KIND_BIT(kind) & TC_GOLDEN_KINDS))
            tc_findings_add(findings, TC_NOTE,
                            "'allow' of '%s' was not used, as there was no such finding; it would "
                            "hide a new one",
                            tc_kinds[kind].name);
}

static void note_gaps(const tc_case *c, const tc_case_totals *totals, bool has_golden_line,
                      tc_findings *findings)
{
    if (!has_golden_line)
        note_unchecked_values(c->expect, totals, findings);
    /* The rest qualify a pass, or a line that `regen` would accept. */
    if (tc_findings_kinds(findings->items, findings->n_items) & ~TC_GOLDEN_KINDS)
        return;
    tc_gaps_note(&totals->gaps, has_golden_line, findings);
    note_idle_allowances(c->expect, findings);
}

void tc_verdict_give(const tc_case *c, tc_case_totals totals, tc_golden_view golden,
                     tc_findings *findings, tc_record *record)
{
    const bool is_negative = c->expect->finding != TC_NOTE;
    if (record->has_hashes) {
        judge_limits(c->expect, totals, record, findings);
        if (golden.is_judged && c->wants_golden)
            judge_golden(golden, record, findings);
    } else if (!tc_findings_kinds(findings->items, findings->n_items)) {
        tc_findings_add(findings, TC_CRASH, "the case was cut short");
    }
    apply_allowances(c->expect, !record->has_hashes, findings);
    /* After `allow`, so that it cannot excuse the lack of the expected finding. */
    if (is_negative)
        judge_negative_test(c->expect->finding, totals.reference_has_failed, findings);
    else if (record->has_hashes)
        note_gaps(c, &totals, golden_line_is_in_force(c, golden, record), findings);
    record->findings = findings->items;
    record->n_findings = findings->n_items;
    record->status = tc_findings_kinds(findings->items, findings->n_items) ? TC_FAIL : TC_PASS;
}

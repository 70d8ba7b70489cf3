/* After the findings of a failed case come the commands that rerun it, show its values or
 * instructions, shrink it, and accept its results. */
#include "tools/wording/findings.h"

#include "tools/wording/rerun.h"

#include <inttypes.h>

void tc_kinds_text(tc_text *out, uint32_t kinds)
{
    for (unsigned kind = 0; kind < TC_KIND_COUNT; kind++)
        if (kinds & TC_KIND_BIT(kind))
            tc_text_printf(out, "%s%s", kinds & (TC_KIND_BIT(kind) - 1) ? ", " : "",
                           tc_kinds[kind].name);
}

static void put_finding(tc_text *out, const char *indent, const tc_finding *finding)
{
    tc_text_printf(out, "%s%s%s: %s", indent,
                   finding->is_note && finding->kind != TC_NOTE ? "note: " : "",
                   tc_kinds[finding->kind].name, finding->message);
    /* A judge of values has already said how many. */
    if (finding->count > 1 && !finding->expected)
        tc_text_printf(out, " [%" PRIu64 " in all]", finding->count);
    tc_text_puts(out, "\n");
}

static const char *first_result(const tc_record *record)
{
    for (size_t i = 0; i < record->n_tensors; i++)
        if (tc_role_has_result(record->tensors[i].role))
            return record->tensors[i].name;
    return NULL;
}

/* The model must have found something, which it has not if a negative test lacks its finding. */
static bool can_be_shrunk(const tc_record *record, const tc_manifest *manifest)
{
    for (size_t i = 0; i < record->n_findings; i++) {
        const tc_finding *it = &record->findings[i];
        if (it->kind == TC_MISMATCH && it->expected && !it->actual && !it->tensor)
            return false;
    }
    return tc_findings_kinds(record->findings, record->n_findings) & ~TC_GOLDEN_KINDS &&
           !tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL);
}

void tc_findings_text(tc_text *out, const char *indent, const char *program, const tc_run *run,
                      const tc_record *record)
{
    for (int notes = 0; notes < 2; notes++)
        for (size_t i = 0; i < record->n_findings; i++)
            if (record->findings[i].is_note == notes)
                put_finding(out, indent, &record->findings[i]);
    if (record->status != TC_FAIL)
        return;
    const tc_manifest *manifest = tc_run_manifest(run);
    const uint32_t kinds = tc_findings_kinds(record->findings, record->n_findings);
    tc_text_printf(out, "%srerun:  ", indent);
    tc_rerun_command(out, program, manifest, record);
    if (kinds & TC_GOLDEN_KINDS & ~TC_KIND_BIT(TC_GOLDEN_MISSING) && first_result(record)) {
        tc_text_printf(out, "\n%svalues: ", indent);
        tc_rerun_show_command(out, program, tc_run_folder(run), record->id, "--tensor",
                              first_result(record));
    }
    if (record->n_vertices > 0 && kinds & ~TC_GOLDEN_KINDS) {
        const bool is_over_a_limit = kinds == TC_KIND_BIT(TC_LIMIT_EXCEEDED);
        tc_text_printf(out, "\n%strace:  ", indent);
        tc_rerun_show_command(out, program, tc_run_folder(run), record->id,
                              is_over_a_limit ? "--profile" : "--instructions", NULL);
    }
    if (can_be_shrunk(record, manifest)) {
        tc_text_printf(out, "\n%sshrink: ", indent);
        tc_rerun_shrink_command(out, program, tc_run_folder(run), record->id);
    }
    if (!(kinds & ~TC_GOLDEN_KINDS) && !tc_manifest_get(manifest, TC_MANIFEST_KEY_SET)) {
        tc_text_printf(out, "\n%saccept: ", indent);
        tc_rerun_regen_command(out, program, manifest, record->id);
    }
    tc_text_puts(out, "\n");
}

/* After the findings of a failed case come the commands that rerun it, show its values or
 * instructions, shrink it, and accept its results. */
#include "tools/wording/findings.h"

#include "tools/wording/follow_up.h"

#include <inttypes.h>

void tc_kinds_text(tc_text *out, uint32_t kinds)
{
    for (unsigned kind = 0; kind < TC_KIND_COUNT; kind++)
        if (kinds & TC_KIND_BIT(kind))
            tc_text_printf(out, "%s%s", kinds & (TC_KIND_BIT(kind) - 1) ? ", " : "",
                           tc_kinds[kind].name);
}

/* A judge of values has already said how many. */
tc_phrase tc_phrase_repeats(const tc_finding *finding)
{
    tc_phrase repeats = {""};
    if (finding->count > 1 && !finding->expected)
        tc_phrase_add(&repeats, " [%" PRIu64 " in all]", finding->count);
    return repeats;
}

static void put_finding(tc_text *out, const char *indent, const tc_finding *finding)
{
    tc_text_printf(out, "%s%s%s: %s%s\n", indent,
                   finding->is_note && finding->kind != TC_NOTE ? "note: " : "",
                   tc_kinds[finding->kind].name, finding->message, tc_phrase_repeats(finding).text);
}

void tc_findings_text(tc_text *out, const char *indent, const char *program, const tc_run *run,
                      const tc_record *record)
{
    for (int notes = 0; notes < 2; notes++)
        for (size_t i = 0; i < record->n_findings; i++)
            if (record->findings[i].is_note == notes)
                put_finding(out, indent, &record->findings[i]);
    const tc_followed_case c = {program, run, record, TC_RERUN_FROM_FILES};
    for (tc_follow_up i = 0; record->status == TC_FAIL && i < TC_FOLLOW_UP_COUNT; i++) {
        const size_t start = out->length;
        const char *name = tc_follow_up_names[i];
        tc_text_printf(out, "%s%s:%*s", indent, name, (int)(sizeof "shrink" - strlen(name)), "");
        if (tc_follow_up_command(out, &c, i))
            tc_text_puts(out, "\n");
        else
            tc_text_truncate(out, start);
    }
}

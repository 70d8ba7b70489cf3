/* A case's detail is its verdict, findings, commands and parameters, followed by its pictures. */
#include "tools/html/detail.h"

#include "tools/html/assembly.h"
#include "tools/html/bytes.h"
#include "tools/html/memory.h"
#include "tools/html/steps.h"
#include "tools/html/timeline.h"
#include "tools/wording/assembly.h"
#include "tools/wording/findings.h"
#include "tools/wording/record.h"

enum { FINDINGS_SHOWN = 24 };

static void put_finding(tc_json *json, const tc_page_side *side, const tc_finding *finding)
{
    static const char *const cycle_keys[TC_CLOCK_COUNT] = {
        [TC_VERTEX_CLOCK] = "vertex_cycle", [TC_EXCHANGE_CLOCK] = "exchange_cycle"};
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kind", tc_kinds[finding->kind].name);
    tc_json_unsigned(json, "is_note", finding->is_note);
    tc_json_format(json, "message", "%s%s", finding->message, tc_phrase_repeats(finding).text);
    tc_json_number_if_known(json, "step", tc_html_step_of(finding));
    tc_json_number_if_known(json, "tile", finding->tile);
    tc_json_number_if_known(json, "worker", finding->worker);
    if (cycle_keys[finding->moment.clock])
        tc_json_signed(json, cycle_keys[finding->moment.clock], finding->moment.cycle);
    if (finding->source.file) {
        tc_json_string(json, "source", tc_phrase_source(finding->source).text);
        tc_json_unsigned(json, "line", finding->source.line);
        tc_json_number_if_known(json, "excerpt",
                                tc_excerpts_add(side->excerpts, side->run, finding->source));
    }
    tc_json_close(json);
}

static void put_findings(tc_json *json, const tc_page_side *side, const tc_record *record)
{
    size_t n_shown = 0;
    tc_json_open_array(json, "findings");
    for (int notes = 0; notes < 2; notes++)
        for (size_t i = 0; i < record->n_findings; i++)
            if (record->findings[i].is_note == notes && n_shown++ < FINDINGS_SHOWN)
                put_finding(json, side, &record->findings[i]);
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_findings", n_shown - TC_MIN(n_shown, (size_t)FINDINGS_SHOWN));
}

static void put_commands(tc_json *json, const tc_page_side *side, const tc_record *record)
{
    const tc_followed_case c = {"tilecheck", side->run, record, side->rerun_from};
    tc_text command = {0};
    tc_json_open_object(json, "commands");
    for (tc_follow_up i = 0; i < TC_FOLLOW_UP_COUNT; i++) {
        tc_text_truncate(&command, 0);
        if (tc_follow_up_command(&command, &c, i))
            tc_json_string(json, tc_follow_up_names[i], tc_text_string(&command));
    }
    tc_json_close(json);
    json->text->failed |= command.failed;
    tc_text_free(&command);
}

void tc_html_detail(tc_json *json, const char *key, const tc_page_side *side,
                    const tc_record *record, const tc_record *rival, tc_arena *arena)
{
    tc_json_open_object(json, key);
    tc_json_string(json, "status", tc_status_names[record->status]);
    tc_json_string(json, "codelet", record->codelet);
    tc_json_unsigned(json, "n_pieces", record->n_pieces);
    if (record->outcome.has_cycles) {
        tc_json_unsigned(json, "cycles", record->outcome.cycles);
        tc_json_string(json, "unit", tc_cycles_origins[record->outcome.cycles_origin].noun);
    }
    tc_json_open_array(json, "params");
    for (size_t i = 0; i < record->n_params; i++) {
        tc_phrase param = {""};
        tc_phrase_add(&param, "%s=%s", record->params[i].name, record->params[i].value);
        tc_json_string(json, NULL, param.text);
    }
    tc_json_close(json);
    put_findings(json, side, record);
    put_commands(json, side, record);
    tc_html_bytes(json, record, rival, arena);
    tc_html_assembly(json, record, arena);
    tc_html_steps(json, record);
    tc_html_memory(json, record, arena);
    tc_html_timeline(json, record, arena);
    tc_json_close(json);
}

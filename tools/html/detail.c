/* A case's detail is its verdict, parameters and findings, followed by its pictures. */
#include "tools/html/detail.h"

#include "tools/html/assembly.h"
#include "tools/html/bytes.h"
#include "tools/html/memory.h"
#include "tools/html/timeline.h"
#include "tools/wording/record.h"
#include "tools/wording/rerun.h"

enum { FINDINGS_SHOWN = 24 };

static void put_findings(tc_json *json, const tc_record *record, bool notes, size_t *n_shown)
{
    for (size_t i = 0; i < record->n_findings && *n_shown < FINDINGS_SHOWN; i++) {
        const tc_finding *finding = &record->findings[i];
        if (finding->is_note != notes)
            continue;
        ++*n_shown;
        tc_json_open_object(json, NULL);
        tc_json_string(json, "kind", tc_kinds[finding->kind].name);
        tc_json_unsigned(json, "is_note", finding->is_note);
        tc_json_string(json, "message", finding->message);
        if (finding->source.file) {
            tc_json_string(json, "file", finding->source.file);
            tc_json_unsigned(json, "line", finding->source.line);
        }
        tc_json_close(json);
    }
}

void tc_html_detail(tc_json *json, const char *key, const tc_run *run, const tc_record *record,
                    const tc_record *rival, tc_arena *arena)
{
    tc_text rerun = {0};
    tc_rerun_command(&rerun, "tilecheck", tc_run_manifest(run), record);
    tc_json_open_object(json, key);
    tc_json_string(json, "status", tc_status_names[record->status]);
    tc_json_string(json, "codelet", record->codelet);
    tc_json_string(json, "rerun", tc_text_string(&rerun));
    json->text->failed |= rerun.failed;
    tc_text_free(&rerun);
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

    size_t n_shown = 0;
    tc_json_open_array(json, "findings");
    put_findings(json, record, false, &n_shown);
    put_findings(json, record, true, &n_shown);
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_findings", record->n_findings - n_shown);

    if (record->status == TC_FAIL || rival)
        tc_html_bytes(json, record, rival, arena);
    tc_html_assembly(json, record, arena);
    tc_html_memory(json, record, arena);
    tc_html_timeline(json, record, arena);
    tc_json_close(json);
}

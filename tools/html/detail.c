#include "tools/html/detail.h"

#include "tools/wording/rerun.h"

enum { FINDINGS_SHOWN = 24 };

bool tc_tile_is_chosen(const tc_tile_choice *choice, uint32_t tile)
{
    for (size_t i = 0; i < choice->n_tiles; i++)
        if (choice->tiles[i] == tile)
            return true;
    return false;
}

void tc_tile_choose(tc_tile_choice *choice, uint32_t tile)
{
    if (choice->n_tiles < choice->limit && !tc_tile_is_chosen(choice, tile))
        choice->tiles[choice->n_tiles++] = tile;
}

tc_tile_choice tc_tile_choice_of(const tc_record *record, size_t limit)
{
    tc_tile_choice choice = {.limit = 2};
    for (size_t i = 0; i < record->n_findings; i++)
        if (record->findings[i].tile >= 0)
            tc_tile_choose(&choice, (uint32_t)record->findings[i].tile);
    choice.limit = TC_MIN(limit, TC_COUNT(choice.tiles));
    return choice;
}

static void put_findings(tc_text *json, const tc_record *record, bool notes, size_t *n_shown)
{
    for (size_t i = 0; i < record->n_findings && *n_shown < FINDINGS_SHOWN; i++) {
        const tc_finding *finding = &record->findings[i];
        if (finding->is_note != notes)
            continue;
        ++*n_shown;
        tc_emit_raw(json, NULL, "{");
        tc_emit_string(json, "kind", tc_kinds[finding->kind].name);
        tc_emit_count(json, "is_note", finding->is_note);
        tc_emit_string(json, "message", finding->message);
        if (finding->source.file) {
            tc_emit_string(json, "file", finding->source.file);
            tc_emit_count(json, "line", finding->source.line);
        }
        tc_text_puts(json, "}");
    }
}

void tc_html_detail(tc_text *json, const char *key, const tc_run *run, const tc_record *record,
                    const tc_record *rival, tc_arena *arena)
{
    tc_text rerun = {0};
    tc_rerun_command(&rerun, "tilecheck", tc_run_manifest(run), record->id);
    tc_emit_raw(json, key, "{");
    tc_emit_string(json, "status", tc_status_names[record->status]);
    tc_emit_string(json, "codelet", record->codelet);
    tc_emit_string(json, "rerun", tc_text_string(&rerun));
    json->failed |= rerun.failed;
    tc_text_free(&rerun);
    tc_emit_count(json, "n_pieces", record->n_pieces);
    if (record->outcome.has_cycles)
        tc_emit_count(json, "cycles", record->outcome.cycles);
    tc_emit_raw(json, "params", "[");
    for (size_t i = 0; i < record->n_params; i++) {
        tc_phrase param = {""};
        tc_phrase_add(&param, "%s=%s", record->params[i].name, record->params[i].value);
        tc_emit_string(json, NULL, param.text);
    }
    tc_text_puts(json, "]");

    size_t n_shown = 0;
    tc_emit_raw(json, "findings", "[");
    put_findings(json, record, false, &n_shown);
    put_findings(json, record, true, &n_shown);
    tc_text_puts(json, "]");
    tc_emit_count(json, "n_more_findings", record->n_findings - n_shown);

    if (record->status == TC_FAIL || rival)
        tc_html_bytes(json, record, rival, arena);
    tc_html_memory(json, record, arena);
    tc_html_timeline(json, record, arena);
    tc_text_puts(json, "}");
}

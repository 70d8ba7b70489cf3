/* A case without findings or notes is written from the run's index alone. */
#include "tools/report/json_lines.h"

#include "engine/support/json.h"
#include "tools/report/ordered.h"
#include "tools/wording/record.h"

typedef struct {
    FILE *out;
    bool is_finished, had_uncommitted;
    const char *started, *commit;
} line_writer;

static void put_finding(tc_json *json, const tc_finding *finding)
{
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kind", tc_kinds[finding->kind].name);
    tc_json_string(json, "message", finding->message);
    tc_json_unsigned(json, "count", finding->count);
    if (finding->has_step)
        tc_json_unsigned(json, "step", finding->step);
    if (finding->moment.clock != TC_NO_CLOCK)
        tc_json_signed(json, "cycle", finding->moment.cycle);
    tc_json_string_if_known(json, "vertex", finding->vertex);
    tc_json_number_if_known(json, "tile", finding->tile);
    tc_worker_json(json, finding->worker);
    tc_json_string_if_known(json, "tensor", finding->tensor);
    if (finding->has_index)
        tc_json_signed(json, "index", finding->index);
    tc_json_string_if_known(json, "expected", finding->expected);
    tc_json_string_if_known(json, "actual", finding->actual);
    tc_source_json(json, finding->source);
    tc_json_close(json);
}

static void put_findings(tc_json *json, const char *key, const tc_record *record, bool are_notes)
{
    tc_json_open_array(json, key);
    for (size_t i = 0; record && i < record->n_findings; i++)
        if (record->findings[i].is_note == are_notes)
            put_finding(json, &record->findings[i]);
    tc_json_close(json);
}

static void put_tile_total(tc_json *json, tc_tile_total total)
{
    tc_json_open_object(json, "tile-total-bytes");
    tc_json_unsigned(json, "tile", total.tile);
    tc_json_unsigned(json, "data", total.data_bytes);
    tc_json_unsigned(json, "state", total.state_bytes);
    tc_json_unsigned(json, "code", total.code_bytes);
    tc_json_unsigned(json, "total", tc_tile_total_bytes(total));
    tc_json_close(json);
}

static void render(tc_text *out, const tc_entry_summary *entry, const tc_record *record,
                   void *context)
{
    const line_writer *w = context;
    tc_json json = {.text = out};
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "id", entry->id);
    tc_json_string(&json, "status", tc_status_names[entry->status]);
    if (entry->has_cycles) {
        tc_json_unsigned(&json, "cycles", entry->cycles);
        tc_json_string(&json, "cycles-from", tc_cycles_origins[entry->cycles_origin].name);
    } else {
        tc_json_null(&json, "cycles");
    }
    if (entry->tile_total.is_known)
        put_tile_total(&json, entry->tile_total);
    put_findings(&json, "findings", record, false);
    put_findings(&json, "notes", record, true);
    tc_json_string_if_known(&json, "started", w->started);
    tc_json_string_if_known(&json, "commit", w->commit);
    if (w->had_uncommitted)
        tc_json_bool(&json, "uncommitted", true);
    if (!w->is_finished)
        tc_json_bool(&json, "unfinished_run", true);
    tc_json_close(&json);
    tc_json_end(&json);
}

static void emit(const char *rendered, size_t length, void *context)
{
    fwrite(rendered, 1, length, ((const line_writer *)context)->out);
}

bool tc_json_lines_write(tc_run *run, FILE *out, tc_error *err)
{
    line_writer w = {out, tc_run_is_finished(run),
                     tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_UNCOMMITTED) != NULL,
                     tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_STARTED),
                     tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_REVISION)};
    return tc_ordered_each(run, &(tc_ordered_walk){render, emit, .context = &w}, err);
}

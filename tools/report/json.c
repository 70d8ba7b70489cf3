#include "tools/report/json.h"

#include "engine/support/escape.h"
#include "tools/report/ordered.h"
#include "tools/wording/record.h"

#include <inttypes.h>

typedef struct {
    FILE *out;
    bool is_finished;
} writer;

void tc_json_put_string(tc_text *out, const char *key, const char *value)
{
    if (!value)
        return;
    tc_text_printf(out, ",\"%s\":", key);
    tc_escape_json(out, value);
}

void tc_json_put_if_known(tc_text *out, const char *key, int64_t number)
{
    if (number >= 0)
        tc_text_printf(out, ",\"%s\":%" PRId64, key, number);
}

static void put_finding(tc_text *out, const tc_finding *finding)
{
    tc_text_printf(out, "{\"kind\":\"%s\"", tc_kinds[finding->kind].name);
    tc_json_put_string(out, "message", finding->message);
    tc_text_printf(out, ",\"count\":%" PRIu64, finding->count);
    tc_json_put_if_known(out, "tile", finding->tile);
    tc_json_put_if_known(out, "worker", finding->worker);
    tc_json_put_string(out, "tensor", finding->tensor);
    if (finding->has_index)
        tc_text_printf(out, ",\"index\":%" PRId64, finding->index);
    tc_json_put_string(out, "expected", finding->expected);
    tc_json_put_string(out, "actual", finding->actual);
    if (finding->source.file) {
        tc_json_put_string(out, "source", finding->source.file);
        tc_text_truncate(out, out->length - (out->length > 0));
        tc_text_printf(out, ":%" PRIu32 "\"", finding->source.line);
        tc_json_put_string(out, "file", finding->source.file);
        tc_json_put_if_known(out, "line", finding->source.line);
    }
    tc_text_puts(out, "}");
}

static void put_findings(tc_text *out, const char *key, const tc_record *record, bool are_notes)
{
    tc_text_printf(out, ",\"%s\":[", key);
    for (size_t i = 0, n_put = 0; record && i < record->n_findings; i++) {
        if (record->findings[i].is_note != are_notes)
            continue;
        tc_text_puts(out, n_put++ ? "," : "");
        put_finding(out, &record->findings[i]);
    }
    tc_text_puts(out, "]");
}

static void render(tc_text *out, const tc_entry_summary *entry, const tc_record *record,
                   void *context)
{
    const writer *w = context;
    tc_text_puts(out, "{\"id\":");
    tc_escape_json(out, entry->id);
    tc_json_put_string(out, "status", tc_status_names[entry->status]);
    if (entry->has_cycles)
        tc_text_printf(out, ",\"cycles\":%" PRIu64, entry->cycles);
    else
        tc_text_puts(out, ",\"cycles\":null");
    put_findings(out, "findings", record, false);
    put_findings(out, "notes", record, true);
    tc_text_puts(out, w->is_finished ? "}\n" : ",\"unfinished_run\":true}\n");
}

static void emit(const char *rendered, size_t length, void *context)
{
    fwrite(rendered, 1, length, ((const writer *)context)->out);
}

bool tc_json_write(tc_run *run, FILE *out, tc_error *err)
{
    writer w = {out, tc_run_is_finished(run)};
    return tc_ordered_each(run, &(tc_ordered_walk){render, emit, &w}, err);
}

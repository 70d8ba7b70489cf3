/* A long profile keeps its hottest lines, and the contexts that findings name come first. */
#include "tools/html/assembly.h"

#include "tools/wording/assembly.h"

enum { PROFILES_SHOWN = 4, LINES_SHOWN = 100, HISTORIES_SHOWN = TC_CONTEXTS_MAX };

/* Ends a row with its place, its instruction and its macro calls. */
static void close_row(tc_json *json, const tc_profile_line *line, const char *text)
{
    tc_json_string(json, NULL, tc_phrase_source(line->source).text);
    tc_json_string(json, NULL, text);
    if (line->calls)
        tc_json_string(json, NULL, line->calls);
    tc_json_close(json);
}

static void put_profile(tc_json *json, const tc_record_profile *profile, tc_arena *arena)
{
    const tc_source_lines lines = tc_source_lines_of(profile, arena),
                          hottest = tc_source_lines_by_cycles(lines, arena);
    if (hottest.n_items == 0)
        return;
    const size_t n_shown = TC_MIN(lines.n_items, (size_t)LINES_SHOWN);
    const tc_source_line *coolest = &hottest.items[n_shown - 1];
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kernel", profile->kernel);
    tc_json_unsigned(json, "cycles", lines.cycles);
    tc_json_unsigned(json, "n_more", lines.n_items - n_shown);
    tc_json_open_array(json, "lines");
    for (const tc_source_line *it = lines.items; it < lines.items + lines.n_items; it++) {
        if (it->cycles < coolest->cycles ||
            (it->cycles == coolest->cycles && it->first->address > coolest->first->address))
            continue;
        tc_json_open_array(json, NULL);
        tc_json_unsigned(json, NULL, it->cycles);
        tc_json_unsigned(json, NULL, it->count);
        close_row(json, it->first, tc_phrase_source_line(it).text);
    }
    tc_json_close(json);
    tc_json_close(json);
}

static void put_history(tc_json *json, const tc_record *record, const tc_record_vertex *vertex,
                        const tc_history *history)
{
    const size_t n_shown = TC_MIN(history->n_kept, (size_t)TC_HISTORY_SHORT);
    tc_json_open_object(json, NULL);
    tc_json_string(json, "title", tc_phrase_history(record, vertex, history, n_shown).text);
    tc_json_unsigned(json, "step", vertex->step);
    tc_json_unsigned(json, "tile", vertex->tile);
    tc_json_unsigned(json, "worker", history->worker);
    tc_json_open_array(json, "rows");
    for (size_t i = history->n_kept - n_shown; i < history->n_kept; i++) {
        const tc_issued *issued = &history->kept[i];
        const tc_profile_line *line = &record->profiles[vertex->profile].lines[issued->line];
        tc_json_open_array(json, NULL);
        tc_json_unsigned(json, NULL, issued->cycle);
        tc_json_string(json, NULL, tc_phrase_writes(issued).text);
        close_row(json, line, line->text);
    }
    tc_json_close(json);
    tc_json_close(json);
}

static bool is_named(const tc_record *record, uint32_t tile, uint32_t worker)
{
    for (const tc_finding *it = record->findings; it < record->findings + record->n_findings; it++)
        if (!it->is_note && it->tile == (int32_t)tile && it->worker == (int32_t)worker)
            return true;
    return false;
}

static void put_histories(tc_json *json, const tc_record *record)
{
    size_t n_met = 0;
    tc_json_open_array(json, "histories");
    for (int wants_named = 1; wants_named >= 0; wants_named--) {
        for (size_t i = 0; i < record->n_vertices; i++) {
            const tc_record_vertex *vertex = &record->vertices[i];
            for (size_t j = 0; j < vertex->n_histories; j++)
                if (is_named(record, vertex->tile, vertex->histories[j].worker) == wants_named &&
                    n_met++ < HISTORIES_SHOWN)
                    put_history(json, record, vertex, &vertex->histories[j]);
        }
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_histories", n_met - TC_MIN(n_met, (size_t)HISTORIES_SHOWN));
}

void tc_html_assembly(tc_json *json, const tc_record *record, tc_arena *arena)
{
    const size_t n_shown = TC_MIN(record->n_profiles, (size_t)PROFILES_SHOWN);
    if (n_shown == 0)
        return;
    tc_json_open_array(json, "profiles");
    for (size_t i = 0; i < n_shown; i++)
        put_profile(json, &record->profiles[i], arena);
    tc_json_close(json);
    tc_json_unsigned(json, "n_more_profiles", record->n_profiles - n_shown);
    if (record->status == TC_FAIL && record->n_vertices > 0)
        put_histories(json, record);
}

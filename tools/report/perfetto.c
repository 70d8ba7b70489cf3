#include "tools/report/perfetto.h"

#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/show/timeline.h"

#include <inttypes.h>

/* Viewers treat 0 as the kernel's idle task, and want thread ids to differ across processes. */
enum { FIRST_TILE_PID = 1, STEPS_PID = FIRST_TILE_PID + TC_TILES_MAX, TIDS_PER_LANE = 100000 };

typedef struct {
    uint32_t pid, tid;
} thread;

typedef struct {
    tc_text json;
    uint32_t (*n_lanes_named)[TC_TRACK_COUNT]; /* by tile */
    uint64_t n_events, n_flows;
} writer;

static thread thread_at(uint32_t pid, uint32_t track, uint32_t lane)
{
    return (thread){pid, lane * TIDS_PER_LANE + 10000 + pid * 10 + track};
}

static thread thread_of(const tc_slice *slice)
{
    return thread_at(FIRST_TILE_PID + slice->tile, slice->track, slice->lane);
}

static void open_event(writer *w, char phase, thread on, int64_t time, const char *name)
{
    tc_text_printf(&w->json,
                   "%s\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"ts\":%" PRId64
                   ",\"name\":",
                   w->n_events++ ? "," : "", phase, on.pid, on.tid, time);
    tc_escape_json(&w->json, name);
}

static void close_event(writer *w, const char *key, const char *value)
{
    tc_text_printf(&w->json, ",\"args\":{\"%s\":", key);
    tc_escape_json(&w->json, value);
    tc_text_puts(&w->json, "}}");
}

static void put_name(writer *w, thread on, const char *what, const char *name)
{
    open_event(w, 'M', on, 0, what);
    close_event(w, "name", name);
}

static void name_tracks(writer *w, const tc_slice *slice)
{
    uint32_t *n_named = w->n_lanes_named[slice->tile], n_on_tile = 0;
    for (size_t i = 0; i < TC_TRACK_COUNT; i++)
        n_on_tile += n_named[i];
    if (!n_on_tile) {
        tc_phrase name = {""};
        tc_phrase_add(&name, "tile %" PRIu32, slice->tile);
        put_name(w, thread_of(slice), "process_name", name.text);
    }
    /* A lane is first used after the one before it. */
    if (slice->lane == n_named[slice->track]) {
        n_named[slice->track]++;
        put_name(w, thread_of(slice), "thread_name",
                 tc_timeline_track_name(slice->track, slice->lane).text);
    }
}

static void put_slice(writer *w, const tc_slice *slice)
{
    name_tracks(w, slice);
    open_event(w, slice->length ? 'X' : 'i', thread_of(slice), slice->start,
               tc_timeline_slice_name(slice).text);
    if (slice->length)
        tc_text_printf(&w->json, ",\"dur\":%" PRId64, slice->length);
    tc_text_printf(&w->json, ",\"cat\":\"%s\"", slice->activity ? "compute" : "exchange");
    close_event(w, "detail", tc_timeline_slice_detail(slice).text);
}

static void put_flow(writer *w, const tc_slice *receive)
{
    w->n_flows++;
    open_event(w, 's', thread_of(receive->send), receive->sent_at, "words");
    tc_text_printf(&w->json, ",\"cat\":\"exchange\",\"id\":%" PRIu64 "}", w->n_flows);
    open_event(w, 'f', thread_of(receive), receive->start, "words");
    tc_text_printf(&w->json, ",\"cat\":\"exchange\",\"id\":%" PRIu64 ",\"bp\":\"e\"}", w->n_flows);
}

static void put_step(writer *w, const tc_step_outcome *outcome, const tc_timeline_step *step)
{
    tc_phrase detail = {""};
    tc_phrase_add(&detail, "%s", tc_step_kind_names[outcome->kind]);
    if (outcome->n_dropped_events)
        tc_phrase_add(&detail, "; the trace leaves out %" PRIu64 " more events",
                      outcome->n_dropped_events);
    open_event(w, 'X', thread_at(STEPS_PID, 0, 0), step->start, outcome->name);
    tc_text_printf(&w->json, ",\"dur\":%" PRId64 ",\"cat\":\"step\"", step->length);
    close_event(w, "detail", detail.text);
    for (size_t i = 0; i < step->n_slices; i++)
        if (step->slices[i].tile < TC_TILES_MAX)
            put_slice(w, &step->slices[i]);
    for (size_t i = 0; i < step->n_slices; i++)
        if (step->slices[i].send)
            put_flow(w, &step->slices[i]);
}

static void put_trace(writer *w, const tc_record *record, const tc_timeline_step *steps)
{
    tc_text_puts(&w->json, "{\"otherData\":{\"case\":");
    tc_escape_json(&w->json, record->id);
    tc_text_printf(&w->json, ",\"pieces\":%" PRIu64 ",\"microsecond\":\"%s\"},\n\"traceEvents\":[",
                   record->n_pieces,
                   record->outcome.has_cycles ? "one estimated cycle"
                                              : "one load or store, where there is no estimate");
    put_name(w, thread_at(STEPS_PID, 0, 0), "process_name", "program");
    put_name(w, thread_at(STEPS_PID, 0, 0), "thread_name", "steps");
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        put_step(w, &record->outcome.steps[i], &steps[i]);
    tc_text_puts(&w->json, "\n]}\n");
}

bool tc_perfetto_write(const tc_record *record, const char *path, tc_error *err)
{
    if (!record->outcome.n_steps)
        return tc_fail(err, TC_NOWHERE,
                       "%s has no steps to draw: it was skipped, never started or run elsewhere",
                       record->id);
    tc_arena arena = {0};
    writer w = {.n_lanes_named = tc_arena_array(&arena, TC_TILES_MAX, sizeof *w.n_lanes_named)};
    const tc_timeline_step *steps = tc_timeline_of(&record->outcome, &arena);
    if (steps && w.n_lanes_named)
        put_trace(&w, record, steps);
    const bool ok = arena.failed || w.json.failed
                        ? tc_fail_memory(err)
                        : tc_file_replace(path, w.json.bytes, w.json.length, err);
    tc_text_free(&w.json);
    tc_arena_free(&arena);
    return ok;
}

/* A tile becomes a process, each of its tracks a thread, and each transfer a flow arrow. */
#include "tools/report/perfetto.h"

#include "engine/support/file.h"
#include "engine/support/json.h"
#include "tools/show/timeline.h"

#include <inttypes.h>

/* Viewers treat 0 as the kernel's idle task, and want thread ids to differ across processes. */
enum { FIRST_TILE_PID = 1, STEPS_PID = FIRST_TILE_PID + TC_TILES_MAX, TIDS_PER_LANE = 100000 };

enum { TIDS_PER_TILE = 10 };
_Static_assert((int)TC_TRACK_COUNT <= TIDS_PER_TILE, "each track needs a thread id of its own");

typedef struct {
    uint32_t pid, tid;
} viewer_thread;

typedef struct {
    tc_json json;
    uint32_t (*n_lanes_named)[TC_TRACK_COUNT]; /* by tile */
    uint64_t n_flows;
} event_writer;

static viewer_thread thread_at(uint32_t pid, uint32_t track, uint32_t lane)
{
    return (viewer_thread){pid, lane * TIDS_PER_LANE + 10000 + pid * TIDS_PER_TILE + track};
}

static viewer_thread thread_of(const tc_slice *slice)
{
    return thread_at(FIRST_TILE_PID + slice->tile, slice->track, slice->lane);
}

static void open_event(event_writer *w, const char *phase, viewer_thread on, int64_t time,
                       const char *name)
{
    tc_json_break_line(&w->json);
    tc_json_open_object(&w->json, NULL);
    tc_json_string(&w->json, "ph", phase);
    tc_json_unsigned(&w->json, "pid", on.pid);
    tc_json_unsigned(&w->json, "tid", on.tid);
    tc_json_signed(&w->json, "ts", time);
    tc_json_string(&w->json, "name", name);
}

static void close_event(event_writer *w, const char *key, const char *value)
{
    tc_json_open_object(&w->json, "args");
    tc_json_string(&w->json, key, value);
    tc_json_close(&w->json);
    tc_json_close(&w->json);
}

static void put_name(event_writer *w, viewer_thread on, const char *what, const char *name)
{
    open_event(w, "M", on, 0, what);
    close_event(w, "name", name);
}

static void name_tracks(event_writer *w, const tc_slice *slice)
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

static void put_slice(event_writer *w, const tc_slice *slice)
{
    name_tracks(w, slice);
    open_event(w, slice->length ? "X" : "i", thread_of(slice), slice->start,
               tc_timeline_slice_name(slice).text);
    if (slice->length)
        tc_json_signed(&w->json, "dur", slice->length);
    tc_json_string(&w->json, "cat", slice->activity ? "compute" : "exchange");
    close_event(w, "detail", tc_timeline_slice_detail(slice).text);
}

static void open_flow_end(event_writer *w, const char *phase, const tc_slice *slice, int64_t time)
{
    open_event(w, phase, thread_of(slice), time, "words");
    tc_json_string(&w->json, "cat", "exchange");
    tc_json_unsigned(&w->json, "id", w->n_flows);
}

static void put_flow(event_writer *w, const tc_slice *receive)
{
    w->n_flows++;
    open_flow_end(w, "s", receive->send, receive->sent_at);
    tc_json_close(&w->json);
    open_flow_end(w, "f", receive, receive->start);
    tc_json_string(&w->json, "bp", "e");
    tc_json_close(&w->json);
}

static void put_step(event_writer *w, const tc_step_outcome *outcome, const tc_timeline_step *step)
{
    tc_phrase detail = {""};
    tc_phrase_add(&detail, "%s", tc_step_kind_names[outcome->kind]);
    if (outcome->n_dropped_events)
        tc_phrase_add(&detail, "; the trace leaves out %" PRIu64 " more events",
                      outcome->n_dropped_events);
    open_event(w, "X", thread_at(STEPS_PID, 0, 0), step->start, outcome->name);
    tc_json_signed(&w->json, "dur", step->length);
    tc_json_string(&w->json, "cat", "step");
    close_event(w, "detail", detail.text);
    for (size_t i = 0; i < step->n_slices; i++)
        if (step->slices[i].tile < TC_TILES_MAX)
            put_slice(w, &step->slices[i]);
    for (size_t i = 0; i < step->n_slices; i++)
        if (step->slices[i].send)
            put_flow(w, &step->slices[i]);
}

static void put_trace(event_writer *w, const tc_record *record, const tc_timeline_step *steps)
{
    tc_json_open_object(&w->json, NULL);
    tc_json_open_object(&w->json, "otherData");
    tc_json_string(&w->json, "case", record->id);
    tc_json_unsigned(&w->json, "pieces", record->n_pieces);
    if (record->outcome.has_cycles)
        tc_json_format(&w->json, "microsecond", "one %s cycle",
                       tc_cycles_origins[record->outcome.cycles_origin].adjective);
    else
        tc_json_string(&w->json, "microsecond", "one load or store, where there is no estimate");
    tc_json_close(&w->json);
    tc_json_break_line(&w->json);
    tc_json_open_array(&w->json, "traceEvents");
    put_name(w, thread_at(STEPS_PID, 0, 0), "process_name", "program");
    put_name(w, thread_at(STEPS_PID, 0, 0), "thread_name", "steps");
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        put_step(w, &record->outcome.steps[i], &steps[i]);
    tc_json_break_line(&w->json);
    tc_json_close(&w->json);
    tc_json_close(&w->json);
    tc_json_end(&w->json);
}

bool tc_perfetto_write(const tc_record *record, const char *path, tc_error *err)
{
    if (!record->outcome.n_steps)
        return tc_fail(err, TC_NOWHERE,
                       "%s has no steps to draw: it was skipped, never started or run elsewhere",
                       record->id);
    tc_arena arena = {0};
    tc_text text = {0};
    event_writer w = {.json = {.text = &text},
                      .n_lanes_named =
                          tc_arena_array(&arena, TC_TILES_MAX, sizeof *w.n_lanes_named)};
    const tc_timeline_step *steps = tc_timeline_of(&record->outcome, &arena);
    if (steps && w.n_lanes_named)
        put_trace(&w, record, steps);
    const bool ok = arena.failed || text.failed
                        ? tc_fail_memory(err)
                        : tc_file_replace(path, text.bytes, text.length, err);
    tc_text_free(&text);
    tc_arena_free(&arena);
    return ok;
}

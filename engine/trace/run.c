/* Opens a run's lanes, and walks their frames. */
#include "engine/trace/run.h"

#include "engine/support/lock.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct tc_run {
    tc_arena arena;
    const char *folder;
    int share; /* of the manifest, which shows that the run is in use; or -1 */
    tc_manifest manifest;
    tc_end_record end; /* without one, its lanes are what was whole when the run was opened */
    tc_block_cache cache;
};

static bool check_size(const tc_lane_file *file, uint64_t size_bytes, tc_error *err)
{
    return file->size_bytes == size_bytes ||
           tc_fail(err, TC_IN_FILE(file->path.bytes),
                   "the trace is %s: the file has %" PRIu64 " bytes, but the run wrote %" PRIu64
                   "; restore it, or run the cases again",
                   file->size_bytes < size_bytes ? "truncated" : "damaged", file->size_bytes,
                   size_bytes);
}

/* A lane without its trace file has lost its cases, as a torn block has. Resuming runs them again.
 */
static bool list_unfinished_lanes(tc_run *run, tc_error *err)
{
    tc_lanes *lanes = &run->end.lanes;
    if (!tc_lanes_list(run->folder, &run->arena, lanes, err))
        return false;
    size_t n_kept = 0;
    for (size_t i = 0; i < lanes->n_lanes; i++)
        if (!tc_lane_has_lost_trace(run->folder, lanes->lanes[i].number))
            lanes->lanes[n_kept++] = lanes->lanes[i];
    lanes->n_lanes = n_kept;
    return true;
}

static bool open_lanes(tc_run *run, tc_error *err)
{
    bool ok = run->end.is_present || list_unfinished_lanes(run, err);
    for (size_t i = 0; ok && i < run->end.lanes.n_lanes; i++) {
        tc_lane_extent *extent = &run->end.lanes.lanes[i];
        tc_lane lane;
        ok = tc_lane_open(&lane, run->folder, extent->number, false, err);
        if (run->end.is_present)
            ok = ok && check_size(&lane.index, extent->index_bytes, err) &&
                 check_size(&lane.trace, extent->trace_bytes, err);
        else
            ok = ok && tc_lane_scan(&lane, extent, err);
        tc_lane_close(&lane);
    }
    return ok;
}

static const char *name_manifest(const char *folder, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" TC_MANIFEST_FILE, folder);
    return path;
}

bool tc_run_is_in_use(const char *folder)
{
    char path[PATH_MAX];
    return tc_lock_is_held(name_manifest(folder, path));
}

void tc_run_start_cache(const tc_run *run, size_t budget_bytes, tc_block_cache *cache)
{
    *cache = (tc_block_cache){run->folder, &run->end.lanes, .budget_bytes = budget_bytes};
}

tc_run *tc_run_open(const char *folder, tc_error *err)
{
    char path[PATH_MAX];
    tc_run *run = calloc(1, sizeof *run);
    if (run) {
        run->share = tc_lock_share(name_manifest(folder, path));
        run->folder = tc_arena_string(&run->arena, folder, strlen(folder));
        tc_run_start_cache(run, TC_BLOCK_CACHE_BYTES, &run->cache);
    }
    if (!run || !run->folder)
        tc_fail_memory(err);
    else if (tc_manifest_read_with_end(&run->manifest, &run->end, folder, &run->arena, err) &&
             open_lanes(run, err))
        return run;
    tc_run_close(run);
    return NULL;
}

void tc_run_close(tc_run *run)
{
    if (!run)
        return;
    tc_block_cache_free(&run->cache);
    if (run->share >= 0)
        close(run->share);
    tc_arena_free(&run->arena);
    free(run);
}

const tc_manifest *tc_run_manifest(const tc_run *run)
{
    return &run->manifest;
}

const char *tc_run_folder(const tc_run *run)
{
    return run->folder;
}

bool tc_run_is_finished(const tc_run *run)
{
    return run->end.is_present;
}

uint64_t tc_run_count(const tc_run *run)
{
    uint64_t n_cases = 0;
    for (size_t i = 0; i < run->end.lanes.n_lanes; i++)
        n_cases += run->end.lanes.lanes[i].n_cases;
    return n_cases;
}

typedef bool (*frame_visit)(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                            tc_error *err);

static bool walk_lane(const tc_run *run, size_t place, tc_lane *lane, frame_visit visit,
                      void *context, tc_error *err)
{
    const tc_lane_extent *whole = &run->end.lanes.lanes[place];
    tc_lane_extent seen = {0};
    while (seen.index_bytes < whole->index_bytes) {
        uint64_t position = tc_position_of(place, seen.index_bytes);
        tc_frame frame;
        if (!tc_lane_advance(lane, &seen, &frame, err) ||
            !visit(lane, &frame, position, context, err))
            return false;
    }
    return (seen.chain == whole->chain && seen.n_cases == whole->n_cases) ||
           tc_fail(err, TC_IN_FILE(lane->index.path.bytes),
                   "the trace is damaged: this is not the file that the run wrote");
}

static bool walk(const tc_run *run, frame_visit visit, void *context, tc_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < run->end.lanes.n_lanes; i++) {
        tc_lane lane;
        ok = tc_lane_open(&lane, run->folder, run->end.lanes.lanes[i].number, false, err) &&
             walk_lane(run, i, &lane, visit, context, err);
        tc_lane_close(&lane);
    }
    return ok;
}

typedef struct {
    tc_run_visit visit_entry;
    tc_run_visit_block visit_block;
    void *context;
    tc_entry_list list;
} run_visitor;

static bool visit_frame(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                        tc_error *err)
{
    run_visitor *v = context;
    if (!tc_lane_read_block(lane, frame, err))
        return false;
    if (v->visit_block)
        return v->visit_block(frame, lane->trace.buffer.bytes, v->context, err);
    return tc_entry_list_unpack(lane, frame, position, &v->list, v->visit_entry, v->context, err);
}

bool tc_run_each(tc_run *run, tc_run_visit visit, void *context, tc_error *err)
{
    run_visitor v = {.visit_entry = visit, .context = context};
    bool ok = walk(run, visit_frame, &v, err);
    tc_entry_list_free(&v.list);
    return ok;
}

bool tc_run_each_block(tc_run *run, tc_run_visit_block visit, void *context, tc_error *err)
{
    return walk(run, visit_frame, &(run_visitor){.visit_block = visit, .context = context}, err);
}

typedef struct {
    const tc_pattern *patterns;
    size_t n_patterns;
    tc_run_visit visit;
    void *context;
    uint8_t wanted_tags[(UINT16_MAX + 1) / 8]; /* a bit for each */
    tc_entry_list list;
} selected_walk;

static bool visit_if_selected(const tc_entry_summary *entry, void *context, tc_error *err)
{
    const selected_walk *s = context;
    return !tc_patterns_select(s->patterns, s->n_patterns, entry->id) ||
           s->visit(entry, s->context, err);
}

static bool search_frame(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                         tc_error *err)
{
    selected_walk *s = context;
    for (size_t i = 0; i < frame->head.n_cases; i++) {
        uint16_t tag;
        memcpy(&tag, frame->tags + i * sizeof tag, sizeof tag);
        if (s->wanted_tags[tag / 8] >> tag % 8 & 1)
            return tc_entry_list_unpack(lane, frame, position, &s->list, visit_if_selected, s, err);
    }
    return true;
}

bool tc_run_each_selected(tc_run *run, const tc_pattern *patterns, size_t n_patterns,
                          tc_run_visit visit, void *context, tc_error *err)
{
    selected_walk s = {patterns, n_patterns, visit, .context = context};
    bool are_ids = n_patterns > 0;
    for (size_t i = 0; i < n_patterns; i++) {
        const uint16_t tag = tc_lane_tag(patterns[i].text);
        s.wanted_tags[tag / 8] |= (uint8_t)(1U << tag % 8);
        are_ids &= patterns[i].is_exact;
    }
    const bool ok =
        are_ids ? walk(run, search_frame, &s, err) : tc_run_each(run, visit_if_selected, &s, err);
    tc_entry_list_free(&s.list);
    return ok;
}

typedef struct {
    bool is_found;
    uint64_t position;
} found_case;

static bool note_first(const tc_entry_summary *entry, void *context, tc_error *err)
{
    (void)err;
    found_case *found = context;
    if (!found->is_found)
        *found = (found_case){true, entry->position};
    return true;
}

bool tc_run_find(tc_run *run, const char *id, bool *is_found, uint64_t *position, tc_error *err)
{
    found_case found = {0};
    const bool ok = tc_run_each_selected(run, &(tc_pattern){id, true}, 1, note_first, &found, err);
    *is_found = found.is_found;
    *position = found.position;
    return ok;
}

bool tc_run_read(tc_run *run, uint64_t position, tc_arena *arena, tc_record *record, tc_error *err)
{
    return tc_block_cache_read(&run->cache, position, arena, record, err);
}

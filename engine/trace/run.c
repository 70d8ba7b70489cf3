/* Opens a run's lanes, and walks their frames. */
#include "engine/trace/run.h"

#include "engine/support/lock.h"
#include "engine/trace/block_cache.h"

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

tc_run *tc_run_open(const char *folder, tc_error *err)
{
    char path[PATH_MAX];
    tc_run *run = calloc(1, sizeof *run);
    if (run) {
        run->share = tc_lock_share(name_manifest(folder, path));
        run->folder = tc_arena_string(&run->arena, folder, strlen(folder));
        run->cache.folder = run->folder;
        run->cache.lanes = &run->end.lanes;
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
    const char *id;
    uint16_t tag;
    bool is_found;
    uint64_t position;
    tc_entry_list list;
} id_search;

static bool has_tag(const tc_frame *frame, uint16_t tag)
{
    for (size_t i = 0; i < frame->head.n_cases; i++)
        if (memcmp(frame->tags + i * sizeof tag, &tag, sizeof tag) == 0)
            return true;
    return false;
}

static bool search_entry(const tc_entry_summary *entry, void *context, tc_error *err)
{
    (void)err;
    id_search *s = context;
    if (!s->is_found && strcmp(entry->id, s->id) == 0) {
        s->is_found = true;
        s->position = entry->position;
    }
    return true;
}

static bool search_frame(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                         tc_error *err)
{
    id_search *s = context;
    return s->is_found || !has_tag(frame, s->tag) ||
           tc_entry_list_unpack(lane, frame, position, &s->list, search_entry, s, err);
}

bool tc_run_find(tc_run *run, const char *id, bool *is_found, uint64_t *position, tc_error *err)
{
    id_search s = {.id = id, .tag = tc_lane_tag(id)};
    bool ok = walk(run, search_frame, &s, err);
    tc_entry_list_free(&s.list);
    *is_found = s.is_found;
    *position = s.position;
    return ok;
}

bool tc_run_read(tc_run *run, uint64_t position, tc_arena *arena, tc_record *record, tc_error *err)
{
    return tc_block_cache_read(&run->cache, position, arena, record, err);
}

/* Walks the frames of a run's lanes, and keeps the blocks that were inflated last in a cache. */
#include "engine/trace/run.h"

#include "engine/support/lock.h"
#include "engine/trace/format1.h"
#include "engine/trace/gzip.h"
#include "engine/trace/sections.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* A position is a lane's place in the run, a frame's offset in its index, and a slot in that. */
enum { SLOT_BITS = 12, OFFSET_BITS = 40 };
_Static_assert(TC_BLOCK_CASES_MAX <= 1 << SLOT_BITS, "a slot must fit its field");
_Static_assert(TC_LANES_MAX <= 1 << (64 - OFFSET_BITS - SLOT_BITS), "a lane must fit its field");

/* Enough to read cases in their order when many processes have shared them out. */
enum { CACHE_BLOCKS = 128, CACHE_BYTES = 24 << 20 };

static const struct {
    bool (*read_entry)(tc_wire *in, tc_entry_summary *entry);
    bool (*read_record)(tc_wire *in, tc_arena *arena, tc_record *record);
} formats[TC_TRACE_VERSION + 1] = {
    [1] = {tc_format1_read_entry, tc_format1_read_record},
    [2] = {tc_sections_read_entry, tc_sections_read_record},
};

/* Where a case starts among a frame's inflated entries, and in its inflated block. */
typedef struct {
    size_t entry, body;
} case_start;

/* The entries of a frame. */
typedef struct {
    uint32_t version;
    tc_text plain;
    size_t n_entries;
    case_start *starts; /* one more than there are entries, for where the last one ends */
} entry_list;

typedef struct {
    uint64_t position; /* of its first case */
    uint64_t last_use; /* 0: this place in the cache is free */
    uint64_t offset;   /* in the trace file */
    entry_list list;
    tc_text bodies;
} cached_block;

struct tc_run {
    tc_arena arena;
    const char *folder;
    int share; /* of the manifest, which shows that the run is in use; or -1 */
    tc_manifest manifest;
    tc_end_record end; /* without one, its lanes are what was whole when the run was opened */
    tc_lane reading;   /* the lane of the last block read */
    uint64_t n_reads;
    size_t cached_bytes;
    cached_block cache[CACHE_BLOCKS];
};

static uint64_t position_of(size_t lane, uint64_t offset)
{
    return ((uint64_t)lane << OFFSET_BITS | offset) << SLOT_BITS;
}

static size_t lane_at(uint64_t position)
{
    return position >> SLOT_BITS >> OFFSET_BITS;
}

static uint64_t offset_at(uint64_t position)
{
    return position >> SLOT_BITS & ((UINT64_C(1) << OFFSET_BITS) - 1);
}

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
    }
    if (!run || !run->folder)
        tc_fail_memory(err);
    else if (tc_manifest_read_with_end(&run->manifest, &run->end, folder, &run->arena, err) &&
             open_lanes(run, err))
        return run;
    tc_run_close(run);
    return NULL;
}

static void free_entries(entry_list *list)
{
    tc_text_free(&list->plain);
    free(list->starts);
}

static void evict(tc_run *run, cached_block *block)
{
    if (block->last_use > 0)
        run->cached_bytes -= block->bodies.length;
    free_entries(&block->list);
    tc_text_free(&block->bodies);
    *block = (cached_block){0};
}

void tc_run_close(tc_run *run)
{
    if (!run)
        return;
    for (size_t i = 0; i < CACHE_BLOCKS; i++)
        evict(run, &run->cache[i]);
    tc_lane_close(&run->reading);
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

static bool check_unpacked(tc_gzip_result result, const tc_lane_file *file, uint64_t offset,
                           tc_error *err)
{
    if (result == TC_GZIP_NO_MEMORY)
        return tc_fail_memory(err);
    return result == TC_GZIP_OK || tc_lane_fail_damaged(file, offset, err);
}

static bool fail_unreadable(const tc_wire *in, const tc_lane_file *file, uint64_t offset,
                            tc_error *err)
{
    if (!in->unknown)
        return tc_lane_fail_damaged(file, offset, err);
    return tc_fail(err, TC_IN_FILE(file->path.bytes),
                   "the trace has %s %" PRIu64 ", which tilecheck " TC_VERSION
                   " does not know; use a newer tilecheck",
                   in->unknown, in->unknown_number);
}

/* `visit` may be NULL. Afterwards the entries' bodies are known to fill the block exactly. */
static bool unpack_entries(const tc_lane *lane, const tc_frame *frame, uint64_t position,
                           entry_list *list, tc_run_visit visit, void *context, tc_error *err)
{
    const tc_frame_head *head = &frame->head;
    tc_gzip_result result =
        tc_gzip_unpack(frame->entries, head->entries_packed, head->entries_plain, &list->plain);
    if (!check_unpacked(result, &lane->index, offset_at(position), err))
        return false;
    free(list->starts);
    list->starts = calloc(head->n_cases + 1, sizeof *list->starts);
    if (!list->starts)
        return tc_fail_memory(err);
    list->version = frame->version;
    list->n_entries = head->n_cases;

    tc_wire in = tc_wire_over(list->plain.bytes, list->plain.length);
    uint64_t claimed = 0;
    for (size_t i = 0; i < list->n_entries; i++) {
        tc_entry_summary entry;
        if (!formats[list->version].read_entry(&in, &entry) ||
            entry.body_bytes > head->block_plain - claimed)
            return fail_unreadable(&in, &lane->index, offset_at(position), err);
        claimed += entry.body_bytes;
        list->starts[i + 1] = (case_start){list->plain.length - tc_wire_left(&in), claimed};
        entry.position = position + i;
        if (visit && !visit(&entry, context, err))
            return false;
    }
    return (claimed == head->block_plain && tc_wire_left(&in) == 0) ||
           tc_lane_fail_damaged(&lane->index, offset_at(position), err);
}

typedef bool (*frame_visit)(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                            tc_error *err);

static bool walk_lane(const tc_run *run, size_t place, tc_lane *lane, frame_visit visit,
                      void *context, tc_error *err)
{
    const tc_lane_extent *whole = &run->end.lanes.lanes[place];
    tc_lane_extent seen = {0};
    while (seen.index_bytes < whole->index_bytes) {
        uint64_t position = position_of(place, seen.index_bytes);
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
    entry_list list;
} run_visitor;

static bool visit_frame(tc_lane *lane, const tc_frame *frame, uint64_t position, void *context,
                        tc_error *err)
{
    run_visitor *v = context;
    if (!tc_lane_read_block(lane, frame, err))
        return false;
    if (v->visit_block)
        return v->visit_block(frame, lane->trace.buffer.bytes, v->context, err);
    return unpack_entries(lane, frame, position, &v->list, v->visit_entry, v->context, err);
}

bool tc_run_each(tc_run *run, tc_run_visit visit, void *context, tc_error *err)
{
    run_visitor v = {.visit_entry = visit, .context = context};
    bool ok = walk(run, visit_frame, &v, err);
    free_entries(&v.list);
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
    entry_list list;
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
           unpack_entries(lane, frame, position, &s->list, search_entry, s, err);
}

bool tc_run_find(tc_run *run, const char *id, bool *is_found, uint64_t *position, tc_error *err)
{
    id_search s = {.id = id, .tag = tc_lane_tag(id)};
    bool ok = walk(run, search_frame, &s, err);
    free_entries(&s.list);
    *is_found = s.is_found;
    *position = s.position;
    return ok;
}

static bool turn_to_lane(tc_run *run, uint64_t position, tc_error *err)
{
    uint32_t number = run->end.lanes.lanes[lane_at(position)].number;
    if (run->reading.is_open && run->reading.number == number)
        return true;
    tc_lane_close(&run->reading);
    if (tc_lane_open(&run->reading, run->folder, number, false, err))
        return true;
    tc_lane_close(&run->reading);
    return false;
}

static bool load_block(tc_run *run, uint64_t position, cached_block *block, tc_error *err)
{
    tc_lane *lane = &run->reading;
    tc_frame frame;
    if (!turn_to_lane(run, position, err) ||
        !tc_lane_read_frame(lane, offset_at(position), &frame, err) ||
        !unpack_entries(lane, &frame, position, &block->list, NULL, NULL, err) ||
        !tc_lane_read_block(lane, &frame, err))
        return false;
    block->position = position;
    block->offset = frame.head.block_offset;
    tc_gzip_result result = tc_gzip_unpack(lane->trace.buffer.bytes, frame.head.block_packed,
                                           frame.head.block_plain, &block->bodies);
    return check_unpacked(result, &lane->trace, block->offset, err);
}

/* Evicts the least recently used blocks until there is a free place and the rest fit the budget. */
static cached_block *make_room(tc_run *run)
{
    for (;;) {
        cached_block *vacant = NULL, *oldest = NULL;
        for (cached_block *block = run->cache; block < run->cache + CACHE_BLOCKS; block++) {
            if (block->last_use == 0)
                vacant = block;
            else if (!oldest || block->last_use < oldest->last_use)
                oldest = block;
        }
        if (!oldest || (vacant && run->cached_bytes <= CACHE_BYTES))
            return vacant;
        evict(run, oldest);
    }
}

static const cached_block *fetch_block(tc_run *run, uint64_t position, tc_error *err)
{
    cached_block *block = run->cache;
    while (block < run->cache + CACHE_BLOCKS && (!block->last_use || block->position != position))
        block++;
    if (block == run->cache + CACHE_BLOCKS) {
        block = make_room(run);
        if (!load_block(run, position, block, err)) {
            evict(run, block);
            return NULL;
        }
        run->cached_bytes += block->bodies.length;
    }
    block->last_use = ++run->n_reads;
    return block;
}

/* The record will point into this copy of its entry and body, and so outlive the cache. */
static tc_wire copy_case(const cached_block *block, size_t slot, tc_arena *arena)
{
    const case_start start = block->list.starts[slot], end = block->list.starts[slot + 1];
    const size_t entry_bytes = end.entry - start.entry, body_bytes = end.body - start.body;
    uint8_t *copy = tc_arena_bytes(arena, entry_bytes + body_bytes);
    if (!copy)
        return (tc_wire){.failed = true};
    memcpy(copy, block->list.plain.bytes + start.entry, entry_bytes);
    memcpy(copy + entry_bytes, block->bodies.bytes + start.body, body_bytes);
    return tc_wire_over(copy, entry_bytes + body_bytes);
}

bool tc_run_read(tc_run *run, uint64_t position, tc_arena *arena, tc_record *record, tc_error *err)
{
    size_t slot = position % TC_BLOCK_CASES_MAX;
    const cached_block *block = fetch_block(run, position - slot, err);
    if (!block)
        return false;
    tc_wire in = {.failed = true};
    if (slot < block->list.n_entries)
        in = copy_case(block, slot, arena);
    if (!in.failed && formats[block->list.version].read_record(&in, arena, record))
        return true;
    if (arena->failed)
        return tc_fail_memory(err);
    return turn_to_lane(run, position, err) &&
           fail_unreadable(&in, &run->reading.trace, block->offset, err);
}

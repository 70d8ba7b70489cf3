/* Gathers records into blocks and compresses them, and seals a run when its last case is in. */
#include "engine/trace/writer.h"

#include "engine/trace/coverage.h"
#include "engine/trace/gzip.h"
#include "engine/trace/patches.h"
#include "engine/trace/sections.h"

#include <inttypes.h>
#include <stdlib.h>

/* Larger blocks pack no better, and make reading one case slower. */
enum { FULL_BYTES = 192 * 1024, FULL_CASES = 512 };
/* Patches this short are mostly hashes, on which zlib is slow and saves little. */
enum { DENSE_BYTES_PER_CASE = 112 };

struct tc_trace_writer {
    tc_lane lane;
    tc_lane_extent extent;
    size_t n_cases; /* in the open block */
    uint16_t tags[TC_BLOCK_CASES_MAX];
    tc_text entries, bodies, patched, packed_entries, packed_bodies;
    size_t last_entry; /* its offset */
    tc_hits hits;
    tc_arena arena;
};

tc_trace_writer *tc_trace_writer_open(const char *folder, uint32_t lane, tc_error *err)
{
    tc_trace_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        tc_fail_memory(err);
        return NULL;
    }
    if (!tc_lane_open(&writer->lane, folder, lane, true, err) ||
        !tc_lane_mend(&writer->lane, &writer->extent, err)) {
        tc_trace_writer_close(writer);
        return NULL;
    }
    return writer;
}

bool tc_trace_writer_add(tc_trace_writer *writer, uint64_t ordinal, const tc_record *record,
                         tc_error *err)
{
    if (writer->n_cases == TC_BLOCK_CASES_MAX && !tc_trace_writer_commit(writer, err))
        return false;
    writer->last_entry = writer->entries.length;
    tc_sections_write(&writer->entries, &writer->bodies, ordinal, record);
    writer->tags[writer->n_cases++] = tc_lane_tag(record->id);
    return !(writer->entries.failed || writer->bodies.failed) || tc_fail_memory(err);
}

bool tc_trace_writer_take_hits(tc_trace_writer *writer, tc_hits *hits, tc_error *err)
{
    if (!writer->hits.counts)
        writer->hits = tc_hits_new(hits->n_points, &writer->arena);
    tc_hits_move(&writer->hits, hits);
    return !writer->arena.failed || tc_fail_memory(err);
}

static bool add_hits_to_block(tc_trace_writer *writer)
{
    if (!writer->hits.n_reached)
        return true;
    tc_text encoded = {0};
    tc_coverage_encode_hits(&encoded, &writer->hits);
    tc_hits_clear(&writer->hits);
    tc_sections_add_hits(&writer->entries, writer->last_entry, &encoded);
    const bool ok = !encoded.failed && !writer->entries.failed;
    tc_text_free(&encoded);
    return ok;
}

bool tc_trace_writer_is_full(const tc_trace_writer *writer)
{
    return writer->bodies.length >= FULL_BYTES || writer->n_cases >= FULL_CASES;
}

/* `size_bytes` gets the size that the member inflates to. */
static bool pack(tc_trace_writer *writer, const tc_text *lists, tc_text *member,
                 uint64_t *size_bytes)
{
    tc_text *patched = &writer->patched;
    tc_patches_make(lists, writer->n_cases, patched);
    *size_bytes = patched->length;
    const bool is_dense = patched->length < lists->length * 3 / 4 &&
                          patched->length <= writer->n_cases * DENSE_BYTES_PER_CASE;
    return !patched->failed && tc_gzip_pack(patched, is_dense, member);
}

bool tc_trace_writer_commit(tc_trace_writer *writer, tc_error *err)
{
    if (writer->n_cases == 0)
        return true;
    uint64_t entries_plain, block_plain;
    if (!add_hits_to_block(writer) ||
        !pack(writer, &writer->entries, &writer->packed_entries, &entries_plain) ||
        !pack(writer, &writer->bodies, &writer->packed_bodies, &block_plain))
        return tc_fail_memory(err);
    tc_frame frame = {
        .version = TC_TRACE_VERSION,
        .head.n_cases = writer->n_cases,
        .head.entries_packed = writer->packed_entries.length,
        .head.entries_plain = entries_plain,
        .head.block_packed = writer->packed_bodies.length,
        .head.block_plain = block_plain,
        .head.block_hash =
            tc_hash_short(writer->packed_bodies.bytes, writer->packed_bodies.length, 0),
        .tags = (const char *)writer->tags,
        .entries = writer->packed_entries.bytes,
    };
    writer->n_cases = 0;
    tc_text_truncate(&writer->entries, 0);
    tc_text_truncate(&writer->bodies, 0);
    return tc_lane_append(&writer->lane, &writer->extent, &frame, writer->packed_bodies.bytes, err);
}

uint64_t tc_trace_writer_n_cases(const tc_trace_writer *writer)
{
    return writer->extent.n_cases;
}

static bool copy_block(const tc_frame *frame, const void *block, void *context, tc_error *err)
{
    tc_trace_writer *writer = context;
    return tc_lane_append(&writer->lane, &writer->extent, frame, block, err);
}

bool tc_trace_writer_copy_run(tc_trace_writer *writer, tc_run *run, tc_error *err)
{
    return tc_run_each_block(run, copy_block, writer, err);
}

void tc_trace_writer_close(tc_trace_writer *writer)
{
    if (!writer)
        return;
    tc_lane_close(&writer->lane);
    tc_text_free(&writer->entries);
    tc_text_free(&writer->bodies);
    tc_text_free(&writer->patched);
    tc_text_free(&writer->packed_entries);
    tc_text_free(&writer->packed_bodies);
    tc_arena_free(&writer->arena);
    free(writer);
}

/* Leaves only the lanes that hold something. */
static bool seal_lanes(const char *folder, tc_lanes *lanes, uint64_t n_wanted, tc_error *err)
{
    size_t n_kept = 0;
    uint64_t n_cases = 0;
    for (size_t i = 0; i < lanes->n_lanes; i++) {
        tc_lane lane;
        tc_lane_extent extent;
        bool ok = tc_lane_open(&lane, folder, lanes->lanes[i].number, true, err) &&
                  tc_lane_mend(&lane, &extent, err) && tc_lane_seal(&lane, &extent, err);
        tc_lane_close(&lane);
        if (!ok)
            return false;
        n_cases += extent.n_cases;
        if (extent.index_bytes > 0)
            lanes->lanes[n_kept++] = extent;
    }
    lanes->n_lanes = n_kept;
    if (n_cases == n_wanted)
        return true;
    tc_fail(err, TC_IN_FILE(folder),
            "cannot finish the run: its traces hold %" PRIu64 " case%s, not %" PRIu64, n_cases,
            tc_plural(n_cases), n_wanted);
    err->is_system = true;
    return false;
}

bool tc_trace_finish(const char *folder, uint64_t n_cases, tc_error *err)
{
    tc_arena arena = {0};
    tc_manifest manifest;
    tc_end_record end = {.is_present = true};
    bool ok = tc_manifest_read(&manifest, folder, &arena, err) &&
              tc_lanes_list(folder, &arena, &end.lanes, err) &&
              seal_lanes(folder, &end.lanes, n_cases, err) &&
              tc_manifest_write_with_end(&manifest, &end, folder, err);
    tc_arena_free(&arena);
    return ok;
}

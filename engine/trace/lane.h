/* A lane is one writer's pair of files: a trace file with blocks of bodies, and an index with a
 * frame for each block. A frame is written after its block, so the index is the run's journal. */
#ifndef TC_TRACE_LANE_H
#define TC_TRACE_LANE_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/text.h"

enum { TC_TRACE_VERSION = 3 };
enum { TC_LANES_MAX = 4096, TC_BLOCK_CASES_MAX = 4096 };

/* How far a lane's blocks reach. */
typedef struct {
    uint32_t number;
    uint64_t n_cases, index_bytes, trace_bytes;
    uint64_t chain; /* a hash of every frame so far */
} tc_lane_extent;

typedef struct {
    size_t n_lanes;
    tc_lane_extent *lanes;
} tc_lanes;

/* Stored as it lies in memory. */
typedef struct {
    uint64_t check; /* of all that follows it in the frame */
    uint64_t n_cases;
    uint64_t entries_packed, entries_plain;
    uint64_t block_offset, block_packed, block_plain, block_hash;
} tc_frame_head;

typedef struct {
    uint32_t version; /* of its entries and bodies; a merged run keeps that of its shards */
    tc_frame_head head;
    const char *tags;    /* a tc_lane_tag for each case */
    const char *entries; /* a gzip member */
} tc_frame;

typedef struct {
    tc_text path;
    int fd;
    uint64_t size_bytes; /* when it was opened */
    tc_text buffer;      /* what was last read, or is about to be written */
} tc_lane_file;

/* A zeroed lane is closed. */
typedef struct {
    tc_lane_file index, trace;
    tc_text inflated; /* a reader's room for a member with patches in it */
    uint32_t number;
    bool is_open;
} tc_lane;

/* Two bytes of an id's hash, which let a search pass over a frame without inflating it. */
uint16_t tc_lane_tag(const char *id);

/* The lanes in a folder, by rising number, with empty extents. */
bool tc_lanes_list(const char *folder, tc_arena *arena, tc_lanes *lanes, tc_error *err);

bool tc_lane_has_lost_trace(const char *folder, uint32_t number);

/* A lane that is opened for writing is created if need be. Close it after a failure too. */
bool tc_lane_open(tc_lane *lane, const char *folder, uint32_t number, bool for_writing,
                  tc_error *err);
void tc_lane_close(tc_lane *lane);

/* These check what they read, and damage is an error that is not `is_system`. The frame lives in
 * index.buffer, and the packed block in trace.buffer, until the next of their kind is read. */
bool tc_lane_read_frame(tc_lane *lane, uint64_t offset, tc_frame *frame, tc_error *err);
bool tc_lane_read_block(tc_lane *lane, const tc_frame *frame, tc_error *err);
/* Reads the frame that follows `extent`, and extends that over it. */
bool tc_lane_advance(tc_lane *lane, tc_lane_extent *extent, tc_frame *frame, tc_error *err);
bool tc_lane_fail_damaged(const tc_lane_file *file, uint64_t offset, tc_error *err);

/* Finds how far an unfinished lane is whole. What follows was torn by a kill or a full disk. */
bool tc_lane_scan(tc_lane *lane, tc_lane_extent *extent, tc_error *err);
/* The same, and cuts that off. */
bool tc_lane_mend(tc_lane *lane, tc_lane_extent *extent, tc_error *err);
/* Writes the packed block and then its frame, whose check and offset it works out. */
bool tc_lane_append(tc_lane *lane, tc_lane_extent *extent, const tc_frame *frame, const void *block,
                    tc_error *err);
/* Syncs both files, or removes them if they hold nothing. */
bool tc_lane_seal(const tc_lane *lane, const tc_lane_extent *extent, tc_error *err);

#endif

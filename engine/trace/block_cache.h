/* Reads a run's records by position, and keeps the blocks that it inflated last. */
#ifndef TC_TRACE_BLOCK_CACHE_H
#define TC_TRACE_BLOCK_CACHE_H

#include "engine/trace/inflated.h"

/* Enough to read cases in their order when many processes have shared them out. */
enum { TC_BLOCK_CACHE_BLOCKS = 128, TC_BLOCK_CACHE_BYTES = 24 << 20 };

typedef struct {
    uint64_t last_use; /* 0: this place in the cache is free */
    tc_inflated block;
} tc_cached_block;

/* tc_run_start_cache makes one. */
typedef struct {
    const char *folder;
    const tc_lanes *lanes;
    size_t budget_bytes;
    tc_lane reading; /* the lane of the last block read */
    uint64_t n_reads;
    uint64_t stale_until, turn_began; /* as `last_use` counts */
    size_t cached_bytes, latest;
    tc_cached_block places[TC_BLOCK_CACHE_BLOCKS];
} tc_block_cache;

/* The record lives in the arena. */
bool tc_block_cache_read(tc_block_cache *cache, uint64_t position, tc_arena *arena,
                         tc_record *record, tc_error *err);
/* For a reader that works in turns. A block that goes unused for a whole turn then gives way to the
 * next one, which reuses its memory while the processor still has that in its cache. */
void tc_block_cache_start_turn(tc_block_cache *cache);
void tc_block_cache_free(tc_block_cache *cache);

#endif

/* Evicts the least recently used blocks, and keeps one lane open at a time. */
#include "engine/trace/block_cache.h"

static void evict(tc_block_cache *cache, tc_cached_block *place)
{
    if (place->last_use > 0)
        cache->cached_bytes -= place->block.bodies.length;
    tc_inflated_free(&place->block);
    *place = (tc_cached_block){0};
}

static bool turn_to_lane(tc_block_cache *cache, uint64_t position, tc_error *err)
{
    uint32_t number = cache->lanes->lanes[tc_position_lane(position)].number;
    if (cache->reading.is_open && cache->reading.number == number)
        return true;
    tc_lane_close(&cache->reading);
    if (tc_lane_open(&cache->reading, cache->folder, number, false, err))
        return true;
    tc_lane_close(&cache->reading);
    return false;
}

/* Evicts until there is a free place and the rest fit the budget. */
static tc_cached_block *make_room(tc_block_cache *cache)
{
    for (bool may_drop_stale = true;; may_drop_stale = false) {
        tc_cached_block *vacant = NULL, *oldest = NULL;
        for (tc_cached_block *it = cache->places; it < cache->places + TC_BLOCK_CACHE_BLOCKS;
             it++) {
            if (it->last_use == 0)
                vacant = it;
            else if (!oldest || it->last_use < oldest->last_use)
                oldest = it;
        }
        if (!oldest || (vacant && cache->cached_bytes <= cache->budget_bytes &&
                        !(may_drop_stale && oldest->last_use <= cache->stale_until)))
            return vacant;
        evict(cache, oldest);
    }
}

static const tc_inflated *fetch_block(tc_block_cache *cache, uint64_t position, tc_error *err)
{
    const tc_cached_block *latest = &cache->places[cache->latest];
    if (latest->last_use && latest->block.position == position)
        return &latest->block;
    tc_cached_block *place = cache->places, *const end = place + TC_BLOCK_CACHE_BLOCKS;
    while (place < end && (!place->last_use || place->block.position != position))
        place++;
    if (place == end) {
        place = make_room(cache);
        if (!turn_to_lane(cache, position, err) ||
            !tc_inflated_load(&cache->reading, position, &place->block, err)) {
            evict(cache, place);
            return NULL;
        }
        cache->cached_bytes += place->block.bodies.length;
    }
    cache->latest = (size_t)(place - cache->places);
    place->last_use = ++cache->n_reads;
    return &place->block;
}

bool tc_block_cache_read(tc_block_cache *cache, uint64_t position, tc_arena *arena,
                         tc_record *record, tc_error *err)
{
    size_t slot = position % TC_BLOCK_CASES_MAX;
    const tc_inflated *block = fetch_block(cache, position - slot, err);
    if (!block)
        return false;
    tc_wire in;
    if (tc_inflated_read_record(block, slot, arena, record, &in))
        return true;
    if (arena->failed)
        return tc_fail_memory(err);
    return turn_to_lane(cache, position, err) &&
           tc_inflated_fail_record(block, &cache->reading, &in, err);
}

void tc_block_cache_start_turn(tc_block_cache *cache)
{
    cache->stale_until = cache->turn_began;
    cache->turn_began = cache->n_reads;
}

void tc_block_cache_free(tc_block_cache *cache)
{
    for (size_t i = 0; i < TC_BLOCK_CACHE_BLOCKS; i++)
        evict(cache, &cache->places[i]);
    tc_lane_close(&cache->reading);
}

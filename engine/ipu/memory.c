/* Gives a tile its storage on first use, and tracks the ranges that need copying and clearing. */
#include "engine/ipu/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* Half a page more, so that a byte and its mark do not compete for one cache set. */
    AUTHORS_OFFSET = TC_ADDRESS_END + 2048 + 64,
    MAPPING_BYTES = 2 * TC_ADDRESS_END + 4096,
    NEAR_BYTES = 512,
    GROWTH_BYTES = 1024, /* so that a run of small stores seldom moves a compact tile */
    LIMIT_PARTS = 8,     /* whole tiles may take one of them */
};

uint32_t tc_memory_max_whole(uint64_t limit_bytes)
{
    return (uint32_t)TC_MIN(limit_bytes / LIMIT_PARTS / MAPPING_BYTES, TC_TILES_MAX);
}

static tc_tile *use(tc_memory *memory, uint32_t number)
{
    tc_tile *tile = &memory->tiles[number];
    if (!tile->is_used)
        memory->used_tiles[memory->n_used_tiles++] = (uint16_t)number;
    tile->is_used = true;
    return tile;
}

static tc_interval hull(tc_interval a, tc_interval b)
{
    return (tc_interval){TC_MIN(a.start, b.start), TC_MAX(a.end, b.end)};
}

static uint32_t gap_to(tc_interval interval, uint32_t start, uint32_t end)
{
    return start > interval.end   ? start - interval.end
           : interval.start > end ? interval.start - end
                                  : 0;
}

void tc_memory_soil(tc_memory *memory, uint32_t number, uint32_t start, uint32_t end)
{
    tc_tile *soiled = use(memory, number);
    tc_interval *nearest = NULL;
    for (tc_interval *it = soiled->dirty; it < soiled->dirty + soiled->n_dirty; it++)
        if (!nearest || gap_to(*it, start, end) < gap_to(*nearest, start, end))
            nearest = it;
    if (nearest &&
        (gap_to(*nearest, start, end) <= NEAR_BYTES || soiled->n_dirty == TC_COUNT(soiled->dirty)))
        *nearest = hull(*nearest, (tc_interval){start, end});
    else
        soiled->dirty[soiled->n_dirty++] = (tc_interval){start, end};
}

static bool is_whole(tc_tile_storage storage)
{
    return storage.held.start == 0 && storage.held.end == TC_ADDRESS_END;
}

/* The first mapping that no tile has taken. It is all zeros. */
static tc_tile_storage spare_mapping(tc_memory *memory)
{
    uint8_t **mapping = &memory->mappings[memory->n_whole];
    if (!*mapping) {
        void *made = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (made == MAP_FAILED)
            return (tc_tile_storage){0};
        /* With huge pages, a byte on each tile would cost gigabytes. */
        madvise(made, MAPPING_BYTES, MADV_NOHUGEPAGE);
        *mapping = made;
    }
    return (tc_tile_storage){*mapping, *mapping + AUTHORS_OFFSET, {0, TC_ADDRESS_END}};
}

static tc_tile_storage new_compact(tc_interval range)
{
    const tc_interval held = {
        range.start / GROWTH_BYTES * GROWTH_BYTES,
        (uint32_t)tc_round_up(TC_MAX(range.end, range.start + 1), GROWTH_BYTES)};
    const size_t size_bytes = held.end - held.start;
    uint8_t *bytes = calloc(2, size_bytes);
    return bytes ? (tc_tile_storage){bytes, bytes + size_bytes, held} : (tc_tile_storage){0};
}

static void copy_dirty(const tc_tile *tile, tc_tile_storage to, tc_tile_storage from)
{
    for (const tc_interval *it = tile->dirty; it < tile->dirty + tile->n_dirty; it++) {
        const uint32_t start = TC_MAX(it->start, from.held.start);
        const uint32_t end = TC_MIN(it->end, from.held.end);
        if (!from.bytes || start >= end)
            continue;
        const uint32_t target = start - to.held.start, source = start - from.held.start;
        memcpy(to.bytes + target, from.bytes + source, end - start);
        memcpy(to.authors + target, from.authors + source, end - start);
    }
}

static void clear_dirty(const tc_tile *tile, tc_tile_storage whole)
{
    for (const tc_interval *it = tile->dirty; it < tile->dirty + tile->n_dirty; it++) {
        memset(whole.bytes + it->start, 0, it->end - it->start);
        memset(whole.authors + it->start, 0, it->end - it->start);
    }
}

static bool has_mappings_left(const tc_memory *memory)
{
    return memory->n_whole < memory->max_whole;
}

static tc_tile *grow(tc_memory *memory, tc_tile *tile, tc_interval range)
{
    const bool becomes_whole = has_mappings_left(memory);
    const tc_tile_storage grown = becomes_whole ? spare_mapping(memory) : new_compact(range);
    if (!grown.bytes)
        return NULL;
    memory->n_whole += becomes_whole;
    copy_dirty(tile, grown, tile->storage);
    free(tile->storage.bytes);
    tile->storage = grown;
    return tile;
}

static tc_interval with_dirty(const tc_tile *tile, tc_interval range)
{
    for (uint32_t i = 0; i < tile->n_dirty; i++)
        range = hull(range, tile->dirty[i]);
    return range;
}

tc_tile *tc_memory_hold(tc_memory *memory, uint32_t number, uint32_t start, uint32_t end)
{
    tc_tile *tile = use(memory, number);
    const tc_interval held = tile->storage.held, range = {start, end};
    if (!tile->storage.bytes)
        return grow(memory, tile, with_dirty(tile, range));
    if (start < held.start || end > held.end)
        return grow(memory, tile, with_dirty(tile, hull(range, held)));
    return tile;
}

tc_tile *tc_memory_open(tc_memory *memory, uint32_t number)
{
    tc_tile *tile = use(memory, number);
    if (is_whole(tile->storage) || has_mappings_left(memory))
        return tc_memory_hold(memory, number, 0, TC_ADDRESS_END);
    const tc_tile_storage borrowed = spare_mapping(memory);
    if (!borrowed.bytes)
        return NULL;
    copy_dirty(tile, borrowed, tile->storage);
    memory->set_aside = tile->storage;
    tile->storage = borrowed;
    return tile;
}

bool tc_memory_close(tc_memory *memory, uint32_t number)
{
    tc_tile *tile = &memory->tiles[number];
    const tc_tile_storage borrowed = tile->storage;
    if (borrowed.bytes != memory->mappings[memory->n_whole])
        return true;
    tile->storage = memory->set_aside;
    const tc_interval dirty = with_dirty(tile, tile->dirty[0]);
    const bool has_room = !tile->n_dirty || tc_memory_hold(memory, number, dirty.start, dirty.end);
    if (has_room)
        copy_dirty(tile, tile->storage, borrowed);
    clear_dirty(tile, borrowed);
    return has_room;
}

void tc_memory_reset(tc_memory *memory)
{
    while (memory->n_used_tiles) {
        tc_tile *tile = &memory->tiles[memory->used_tiles[--memory->n_used_tiles]];
        if (is_whole(tile->storage))
            clear_dirty(tile, tile->storage);
        else
            free(tile->storage.bytes);
        *tile = (tc_tile){0};
    }
    memory->n_whole = 0;
}

void tc_memory_free(tc_memory *memory)
{
    for (uint32_t i = 0; i < memory->n_used_tiles; i++) {
        const tc_tile_storage storage = memory->tiles[memory->used_tiles[i]].storage;
        if (!is_whole(storage))
            free(storage.bytes);
    }
    for (size_t i = 0; memory->mappings[i]; i++)
        munmap(memory->mappings[i], MAPPING_BYTES);
}

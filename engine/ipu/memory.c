/* Maps a tile's memory on first use, and tracks the ranges that need clearing. */
#include "engine/ipu/memory.h"

#include <string.h>
#include <sys/mman.h>

enum {
    /* Half a page more, so that a byte and its mark do not compete for one cache set. */
    AUTHORS_OFFSET = TC_ADDRESS_END + 2048 + 64,
    MAPPING_BYTES = 2 * TC_ADDRESS_END + 4096,
    NEAR_BYTES = 512,
};

tc_tile *tc_memory_tile(tc_memory *memory, uint32_t tile)
{
    tc_tile *found = &memory->tiles[tile];
    if (found->bytes)
        return found;
    uint8_t *mapping = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    /* With huge pages, a byte on each tile would cost gigabytes. */
    madvise(mapping, MAPPING_BYTES, MADV_NOHUGEPAGE);
    found->bytes = mapping;
    found->authors = mapping + AUTHORS_OFFSET;
    return found;
}

static uint32_t gap_to(tc_interval interval, uint32_t start, uint32_t end)
{
    return start > interval.end   ? start - interval.end
           : interval.start > end ? interval.start - end
                                  : 0;
}

void tc_memory_soil(tc_memory *memory, uint32_t tile, uint32_t start, uint32_t end)
{
    tc_tile *soiled = &memory->tiles[tile];
    if (soiled->n_dirty == 0)
        memory->dirty_tiles[memory->n_dirty_tiles++] = (uint16_t)tile;
    tc_interval *nearest = NULL;
    for (tc_interval *it = soiled->dirty; it < soiled->dirty + soiled->n_dirty; it++)
        if (!nearest || gap_to(*it, start, end) < gap_to(*nearest, start, end))
            nearest = it;
    if (nearest &&
        (gap_to(*nearest, start, end) <= NEAR_BYTES || soiled->n_dirty == TC_COUNT(soiled->dirty)))
        *nearest = (tc_interval){TC_MIN(nearest->start, start), TC_MAX(nearest->end, end)};
    else
        soiled->dirty[soiled->n_dirty++] = (tc_interval){start, end};
}

void tc_memory_reset(tc_memory *memory)
{
    while (memory->n_dirty_tiles) {
        tc_tile *tile = &memory->tiles[memory->dirty_tiles[--memory->n_dirty_tiles]];
        tile->generators = (tc_tile_generators){0};
        while (tile->n_dirty) {
            const tc_interval dirty = tile->dirty[--tile->n_dirty];
            memset(tile->bytes + dirty.start, 0, dirty.end - dirty.start);
            memset(tile->authors + dirty.start, 0, dirty.end - dirty.start);
        }
    }
}

void tc_memory_free(tc_memory *memory)
{
    for (size_t i = 0; i < TC_TILES_MAX; i++)
        if (memory->tiles[i].bytes)
            munmap(memory->tiles[i].bytes, MAPPING_BYTES);
}

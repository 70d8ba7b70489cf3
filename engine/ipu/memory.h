/* The tiles' memories. A tile takes host pages only where it is touched, and a reset clears only
 * the ranges that were written. A zeroed tc_memory is ready to use. */
#ifndef TC_IPU_MEMORY_H
#define TC_IPU_MEMORY_H

#include "engine/ipu/device.h"
#include "engine/ipu/generator.h"

/* Who last wrote a byte of tile memory. */
enum {
    TC_BY_NOBODY = 0,
    TC_BY_HOST = 1,
    TC_BY_EXCHANGE = 2,
    TC_BY_WORKER = 8, /* plus the context */
    TC_BY_MERGE = 16, /* plus the context: stored with a word that was loaded unwritten */
};

/* Addresses start .. end - 1. */
typedef struct {
    uint32_t start, end;
} tc_interval;

typedef struct {
    uint8_t *bytes;   /* indexed by tile address, so host and tile alignment agree */
    uint8_t *authors; /* likewise; a TC_BY_ mark for each byte */
    uint32_t n_dirty;
    tc_interval dirty[3];
    tc_tile_generators generators; /* reset with the stacks, which simulated code always soils */
} tc_tile;

typedef struct {
    tc_tile tiles[TC_TILES_MAX];
    uint16_t dirty_tiles[TC_TILES_MAX];
    uint32_t n_dirty_tiles;
} tc_memory;

tc_tile *tc_memory_tile(tc_memory *memory, uint32_t tile); /* NULL: out of host memory */
/* Says that a range of a tile from tc_memory_tile has been written. */
void tc_memory_soil(tc_memory *memory, uint32_t tile, uint32_t start, uint32_t end);
void tc_memory_reset(tc_memory *memory);
void tc_memory_free(tc_memory *memory);

#endif

/* The tiles' memories. A reset clears only the ranges that were written.
 *
 * A whole tile has every address. It takes host pages only where it is touched, but 1.9 MB of
 * address space, which `ulimit -v` counts. So only the first `max_whole` tiles that a program uses
 * are whole. The others are compact: they hold just the range that has been used. A kernel may
 * stray anywhere, so a compact tile is made whole while its vertices run. */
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
    uint8_t *bytes;   /* if the tile is whole, host and tile alignment agree */
    uint8_t *authors; /* a TC_BY_ mark for each byte */
    tc_interval held; /* the addresses of both; it starts at 0 if the tile is whole */
} tc_tile_storage;

typedef struct {
    tc_tile_storage storage;
    bool is_used;
    uint32_t n_dirty;
    tc_interval dirty[3];
    tc_tile_generators generators;
} tc_tile;

/* Set `max_whole`, and zero the rest. */
typedef struct {
    uint32_t max_whole;
    tc_tile tiles[TC_TILES_MAX];
    uint16_t used_tiles[TC_TILES_MAX]; /* since the last reset */
    uint32_t n_used_tiles;
    uint8_t *mappings[TC_TILES_MAX + 1]; /* then NULL; the first `n_whole` are whole tiles' */
    uint32_t n_whole;
    tc_tile_storage set_aside; /* the open tile's own, if it is compact */
} tc_memory;

/* The `max_whole` that leaves most of a limit on the host's memory for other uses. */
uint32_t tc_memory_max_whole(uint64_t limit_bytes);

/* Makes a tile hold a range. If it did not already, its storage moves, and takes in all that has
 * been soiled too. NULL: out of host memory. */
tc_tile *tc_memory_hold(tc_memory *memory, uint32_t number, uint32_t start, uint32_t end);
/* Says that a range of a tile has been written. It must hold the range, or have no storage yet. */
void tc_memory_soil(tc_memory *memory, uint32_t number, uint32_t start, uint32_t end);

/* Makes a tile whole until it is closed, which must be before another tile is used. NULL or false:
 * out of host memory. */
tc_tile *tc_memory_open(tc_memory *memory, uint32_t number);
bool tc_memory_close(tc_memory *memory, uint32_t number);

void tc_memory_reset(tc_memory *memory);
void tc_memory_free(tc_memory *memory);

/* For an address that the tile holds. */
static inline uint8_t *tc_tile_bytes(const tc_tile *tile, uint32_t address)
{
    return tile->storage.bytes + (address - tile->storage.held.start);
}

static inline uint8_t *tc_tile_authors(const tc_tile *tile, uint32_t address)
{
    return tile->storage.authors + (address - tile->storage.held.start);
}

#endif

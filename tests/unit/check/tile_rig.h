/* A checker with a tile open, and no kernel: tests make the accesses themselves. Site n is line n
 * of "tile.S". */
#ifndef TC_TESTS_CHECK_TILE_RIG_H
#define TC_TESTS_CHECK_TILE_RIG_H

#include "engine/check/checker.h"

enum { RIG_TILE = 5, RIG_BYTES = 96 };

typedef struct {
    tc_arena arena;
    tc_findings findings;
    tc_program program;
    tc_checker *checker;
    tc_memory *memory;
    tc_tensor *x, *y, *z; /* an input, an output and an inout, of RIG_BYTES each */
    tc_field fields[3];
    tc_site first_site;
    tc_context contexts[TC_CONTEXTS_MAX];
    bool avoids_fast_path;
    tc_step_outcome step;
} tc_tile_rig;

/* Starts a program, with a vertex over all three tensors and all its contexts running. There is one
 * rig for all tests, so that each also tests that the last left nothing behind. */
tc_tile_rig *tc_tile_rig_start(tc_type type);
/* Ends the contexts, and starts another such vertex. */
void tc_tile_rig_next_vertex(tc_tile_rig *rig);
/* Ends the contexts and closes the tile. Returns the kinds found. */
uint32_t tc_tile_rig_end(tc_tile_rig *rig);

/* `offset` counts bytes from the tensor's start. */
void tc_tile_rig_load(tc_tile_rig *rig, uint32_t context, const tc_tensor *tensor, int32_t offset,
                      uint32_t size_bytes, uint32_t line);
void tc_tile_rig_store(tc_tile_rig *rig, uint32_t context, const tc_tensor *tensor, int32_t offset,
                       uint32_t size_bytes, uint32_t line);
uint8_t tc_tile_rig_author(const tc_tile_rig *rig, const tc_tensor *tensor, int32_t offset);

#endif

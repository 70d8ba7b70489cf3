/* What a tile would hold on a card: its data, the state of all its vertices, and the code of all
 * their kernels. Guards, gaps and stacks are not counted. The simulator needs less room than this,
 * because it loads one vertex at a time. */
#ifndef TC_IPU_TILE_TOTAL_H
#define TC_IPU_TILE_TOTAL_H

#include "engine/ipu/program.h"
#include "engine/support/phrase.h"

typedef struct {
    bool is_known; /* false if the host runs a kernel; the rest is then 0 */
    uint32_t tile;
    uint64_t data_bytes, state_bytes;
    uint64_t code_bytes; /* with the kernels' data sections */
} tc_tile_total;

static inline uint64_t tc_tile_total_bytes(tc_tile_total total)
{
    return total.data_bytes + total.state_bytes + total.code_bytes;
}

/* The first vertex of the steps that the simulator does not run, or NULL. */
const tc_vertex *tc_tile_total_find_host_vertex(const tc_program *program);
/* That of the lowest tile with the greatest total. Running out of memory shows in the arena. */
tc_tile_total tc_tile_total_of_fullest(const tc_program *program);
/* "tile 7 has 900 bytes of data, 64 of vertex state and 1200 of code" */
tc_phrase tc_tile_total_describe(tc_tile_total total);

#endif

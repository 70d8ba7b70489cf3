/* Says where the tiles of a Mk2 IPU are, and how long a word takes between two of them. Users name
 * logical tiles, but a row's mux field holds a physical id. */
#ifndef TC_EXCHANGE_TOPOLOGY_H
#define TC_EXCHANGE_TOPOLOGY_H

#include "engine/ipu/device.h"

/* Both take an id below TC_TILES_MAX. */
uint32_t tc_topology_physical(uint32_t logical);
uint32_t tc_topology_logical(uint32_t physical);

typedef struct {
    uint32_t direction; /* 1 or 2: the bit that the sender must drive */
    /* From leaving the sender to the receiver's mux. A mux is switched ahead of the data that it
     * lets through, so this can be negative. */
    int32_t to_mux;
} tc_route;

/* Both take logical tiles. */
tc_route tc_topology_route(uint32_t sender, uint32_t receiver);
int32_t tc_topology_mux_to_memory(uint32_t receiver);

enum { TC_PAIR_BIT = 2 }; /* the physical ids of a pair of tiles differ in it */

/* These take logical tiles, and serve 64-bit transfers. */
uint32_t tc_topology_partner(uint32_t tile);
/* Whether a word reaches the receiver's mux before its partner's. They are one cycle apart. */
bool tc_topology_leads_pair(uint32_t sender, uint32_t receiver);
/* From the mux to memory. A pair stores a 64-bit word together, so its leader waits a cycle. */
int32_t tc_topology_store_delay(uint32_t sender, uint32_t receiver, bool is_wide);
/* Turns a receiver's `muxpair` operand into the sender's physical id, and that into the operand. */
uint32_t tc_topology_muxpair(uint32_t receiver, uint32_t value);

#endif

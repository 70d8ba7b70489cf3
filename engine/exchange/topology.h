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

#endif

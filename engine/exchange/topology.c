/* Computes physical ids and latencies from each tile's row and column on the chip. */
#include "engine/exchange/topology.h"

#include <stdlib.h>

/* Logical ids snake through 32 bands of 23 rows, two tiles to a row. */
enum { ROWS = 23, BAND_TILES = 2 * ROWS, ROW_TILES = 64 };

static uint32_t snake(uint32_t band, uint32_t step)
{
    return band % 2 ? ROWS - 1 - step : step;
}

uint32_t tc_topology_physical(uint32_t logical)
{
    const uint32_t band = logical / BAND_TILES;
    return ROW_TILES * snake(band, logical % BAND_TILES / 2) + 4 * (band / 2) + 2 * (logical % 2) +
           band % 2;
}

uint32_t tc_topology_logical(uint32_t physical)
{
    const uint32_t band = physical % ROW_TILES / 4 * 2 + physical % 2;
    return BAND_TILES * band + 2 * snake(band, physical / ROW_TILES) + physical / 2 % 2;
}

typedef struct {
    int32_t row, half;
    int32_t position;   /* the column, counted from its half's outer edge */
    int32_t side, lane; /* which of the four tiles that share a row and a column */
} place;

static place place_of(uint32_t logical)
{
    const int32_t physical = (int32_t)tc_topology_physical(logical);
    const int32_t column = physical / 4 % 16, half = column / 8;
    return (place){.row = physical / ROW_TILES,
                   .half = half,
                   .position = half ? 15 - column : column,
                   .side = half ^ (physical % 2),
                   .lane = physical / 2 % 2};
}

tc_route tc_topology_route(uint32_t sender, uint32_t receiver)
{
    static const int32_t tap[2][2] = {{1, 5}, {2, 4}};
    const place from = place_of(sender), to = place_of(receiver);
    const int32_t distance = 6 * (to.position - from.position - from.side) + tap[to.lane][to.side];
    return (tc_route){.direction = distance > 0 ? 1 : 2,
                      .to_mux = abs(distance) + 2 * (from.row - to.row) +
                                (to.half ? 3 : 5) * (from.position - to.position) +
                                (from.half && !to.half ? 16 : 0) - 30};
}

int32_t tc_topology_mux_to_memory(uint32_t receiver)
{
    return 52 + 2 * place_of(receiver).row;
}

uint32_t tc_topology_partner(uint32_t tile)
{
    return tc_topology_logical(tc_topology_physical(tile) ^ TC_PAIR_BIT);
}

bool tc_topology_leads_pair(uint32_t sender, uint32_t receiver)
{
    return tc_topology_route(sender, receiver).to_mux <
           tc_topology_route(sender, tc_topology_partner(receiver)).to_mux;
}

int32_t tc_topology_store_delay(uint32_t sender, uint32_t receiver, bool is_wide)
{
    return tc_topology_mux_to_memory(receiver) +
           (is_wide && tc_topology_leads_pair(sender, receiver));
}

uint32_t tc_topology_muxpair(uint32_t receiver, uint32_t value)
{
    return value < TC_TILES_MAX ? value ^ (tc_topology_physical(receiver) & TC_PAIR_BIT) : value;
}

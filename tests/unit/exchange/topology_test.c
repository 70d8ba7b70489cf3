#include "engine/exchange/topology.h"
#include "tests/unit/test.h"

TEST(logical_and_physical_ids_are_inverses)
{
    for (uint32_t tile = 0; tile < TC_TILES_MAX; tile++) {
        REQUIRE(tc_topology_physical(tile) < TC_TILES_MAX);
        CHECK_EQUAL(tc_topology_logical(tc_topology_physical(tile)), tile);
    }
    static const uint32_t rows[][2] = {{1, 2}, {2, 64}, {46, 1409}, {736, 32}, {1286, 53}};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_EQUAL(tc_topology_physical(rows[i][0]), rows[i][1]);
}

TEST(known_routes)
{
    static const int32_t rows[][5] = {{0, 1286, 1, -23, 52}, {736, 100, 2, 49, 60}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_route route = tc_topology_route((uint32_t)rows[i][0], (uint32_t)rows[i][1]);
        CHECK_EQUAL(route.direction, rows[i][2]);
        CHECK_EQUAL(route.to_mux, rows[i][3]);
        CHECK_EQUAL(tc_topology_mux_to_memory((uint32_t)rows[i][1]), rows[i][4]);
    }
}

TEST(latencies_span_their_known_ranges)
{
    int32_t least = INT32_MAX, most = INT32_MIN, quickest = INT32_MAX, slowest = INT32_MIN;
    for (uint32_t receiver = 0; receiver < TC_TILES_MAX; receiver++) {
        const int32_t to_memory = tc_topology_mux_to_memory(receiver);
        for (uint32_t sender = 0; sender < TC_TILES_MAX; sender++) {
            const int32_t to_mux = tc_topology_route(sender, receiver).to_mux;
            least = TC_MIN(least, to_mux);
            most = TC_MAX(most, to_mux);
            quickest = TC_MIN(quickest, to_mux + to_memory);
            slowest = TC_MAX(slowest, to_mux + to_memory);
        }
    }
    CHECK_EQUAL(least, -78);
    CHECK_EQUAL(most, 112);
    CHECK_EQUAL(quickest, 18);
    CHECK_EQUAL(slowest, 164);
}

TEST(a_pair_shares_its_direction_and_is_one_cycle_apart)
{
    size_t n_wrong = 0;
    for (uint32_t sender = 0; sender < TC_TILES_MAX; sender += 7) {
        for (uint32_t tile = 0; tile < TC_TILES_MAX; tile++) {
            const tc_route own = tc_topology_route(sender, tile);
            const tc_route other = tc_topology_route(sender, tile ^ 1);
            n_wrong += tc_topology_partner(tile) != (tile ^ 1) ||
                       own.direction != other.direction ||
                       other.to_mux - own.to_mux != (tc_topology_leads_pair(sender, tile) ? 1 : -1);
        }
    }
    CHECK_EQUAL(n_wrong, 0);
}

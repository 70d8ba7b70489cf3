#include "engine/support/map.h"
#include "tests/unit/test.h"

TEST(a_map_keeps_every_key_apart_as_it_grows)
{
    static char values[2][3000];
    tc_arena arena = {0};
    tc_map map = {0};
    CHECK(!tc_map_get(&map, tc_map_text(NULL, "")));
    for (uint32_t i = 0; i < 2 * 3000; i++) {
        const uint32_t number = i / 2;
        void **place = tc_map_place(&map, (tc_map_key){values[i % 2], &number, 4}, &arena);
        REQUIRE(place && !*place);
        *place = &values[i % 2][number];
    }
    for (uint32_t i = 0; i < 2 * 3000; i++) {
        const uint32_t number = i / 2;
        const tc_map_key key = {values[i % 2], &number, 4};
        CHECK(tc_map_get(&map, key) == &values[i % 2][number]);
        CHECK(*tc_map_place(&map, key, &arena) == &values[i % 2][number]);
        CHECK(!tc_map_get(&map, (tc_map_key){values[i % 2], &number, 3}));
        CHECK(!tc_map_get(&map, (tc_map_key){NULL, &number, 4}));
    }
    tc_arena_free(&arena);
}

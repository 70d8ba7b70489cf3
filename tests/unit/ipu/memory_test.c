/* Whole and compact tiles are both held to plain arrays. */
#include "engine/ipu/memory.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

enum { TILES = 3, FIRST_ADDRESS = 0x40000, SIZE_MAX_BYTES = 3000 };

typedef struct {
    tc_memory memory;
    uint8_t bytes[TILES][TC_ADDRESS_END], authors[TILES][TC_ADDRESS_END];
} scene;

static tc_interval draw_range(tc_random *random)
{
    const uint32_t size_bytes = tc_random_below(random, SIZE_MAX_BYTES);
    const uint32_t last = TC_ADDRESS_END - size_bytes;
    const uint32_t starts[] = {FIRST_ADDRESS, last, 0x60000 + tc_random_below(random, 8000),
                               FIRST_ADDRESS + tc_random_below(random, last - FIRST_ADDRESS)};
    const uint32_t start = starts[tc_random_below(random, TC_COUNT(starts))];
    return (tc_interval){start, start + size_bytes};
}

static void compare(const scene *s, uint32_t number, tc_interval range)
{
    const tc_tile *tile = &s->memory.tiles[number];
    const size_t size_bytes = range.end - range.start;
    CHECK(!memcmp(tc_tile_bytes(tile, range.start), &s->bytes[number][range.start], size_bytes));
    CHECK(
        !memcmp(tc_tile_authors(tile, range.start), &s->authors[number][range.start], size_bytes));
}

static void store(scene *s, uint32_t number, tc_interval range, uint8_t value)
{
    const tc_tile *tile = &s->memory.tiles[number];
    const size_t size_bytes = range.end - range.start;
    memset(tc_tile_bytes(tile, range.start), value, size_bytes);
    memset(tc_tile_authors(tile, range.start), value + 1, size_bytes);
    memset(&s->bytes[number][range.start], value, size_bytes);
    memset(&s->authors[number][range.start], value + 1, size_bytes);
    tc_memory_soil(&s->memory, number, range.start, range.end);
}

/* As a vertex does, or as an exchange does. */
static void use_a_tile(scene *s, tc_random *random)
{
    const uint32_t number = tc_random_below(random, TILES);
    const tc_interval range = draw_range(random);
    const bool opens = tc_random_below(random, 2);
    REQUIRE(opens ? tc_memory_open(&s->memory, number)
                  : tc_memory_hold(&s->memory, number, range.start, range.end));
    compare(s, number, opens ? (tc_interval){0, TC_ADDRESS_END} : range);
    if (tc_random_below(random, 3))
        store(s, number, range, (uint8_t)tc_random_next(random));
    REQUIRE(!opens || tc_memory_close(&s->memory, number));
}

TEST(a_tile_keeps_what_was_stored_and_is_zero_elsewhere)
{
    static scene s;
    tc_random random = {1};
    for (uint32_t max_whole = 0; max_whole <= TILES; max_whole++) {
        s.memory = (tc_memory){.max_whole = max_whole};
        for (size_t program = 0; program < 20; program++) {
            tc_memory_reset(&s.memory);
            memset(s.bytes, 0, sizeof s.bytes);
            memset(s.authors, 0, sizeof s.authors);
            for (size_t i = 0; i < 30; i++)
                use_a_tile(&s, &random);
        }
        tc_memory_free(&s.memory);
    }
}

TEST(later_programs_reuse_the_mappings_and_further_tiles_are_compact)
{
    static tc_memory memory = {.max_whole = 2};
    for (uint32_t first = 0; first < TC_TILES_MAX; first += 4) {
        tc_memory_reset(&memory);
        for (uint32_t i = 0; i < 4; i++) {
            const tc_tile *tile = tc_memory_hold(&memory, first + i, 0x50000, 0x50010);
            REQUIRE(tile);
            const tc_interval held = tile->storage.held;
            CHECK_EQUAL(held.end - held.start, i < 2 ? TC_ADDRESS_END : 1024);
        }
    }
    CHECK(memory.mappings[1] && !memory.mappings[2]);
    tc_memory_free(&memory);
}

TEST(whole_tiles_take_an_eighth_of_a_limit)
{
    CHECK_EQUAL(tc_memory_max_whole(UINT64_MAX), TC_TILES_MAX);
    CHECK_EQUAL(tc_memory_max_whole(UINT64_C(2000000) * 1024), 134);
    CHECK_EQUAL(tc_memory_max_whole(1000000), 0);
}

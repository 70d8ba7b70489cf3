#include "engine/support/arena.h"
#include "tests/unit/test.h"

#include <string.h>

TEST(allocations_are_zeroed_and_aligned_after_a_reset)
{
    static const size_t sizes[] = {0, 1, 17, 4000, 70000, 3, 1 << 20};
    tc_arena arena = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < TC_COUNT(sizes); i++) {
            uint8_t *bytes = TC_NEW(&arena, uint8_t, sizes[i]);
            REQUIRE(bytes);
            CHECK_EQUAL((uintptr_t)bytes % 16, 0);
            CHECK(!memchr(bytes, 0xff, sizes[i]));
            memset(bytes, 0xff, sizes[i]);
        }
        tc_arena_reset(&arena);
    }
    tc_arena_free(&arena);
}

TEST(overflow_fails_until_the_next_reset)
{
    tc_arena arena = {0};
    CHECK(!tc_arena_array(&arena, SIZE_MAX / 2, 4));
    CHECK(tc_arena_bytes(&arena, 8) && arena.failed);
    tc_arena_reset(&arena);
    CHECK(!arena.failed);
    tc_arena_free(&arena);
}

TEST(a_growing_array_keeps_its_items)
{
    tc_arena arena = {0};
    size_t *items = NULL;
    for (size_t n = 0; n < 1000; n++) {
        items = tc_arena_grow(&arena, items, n, sizeof *items);
        REQUIRE(items);
        items[n] = n * n;
    }
    for (size_t n = 0; n < 1000; n++)
        CHECK_EQUAL(items[n], n * n);
    CHECK_EQUAL(strlen(tc_arena_printf(&arena, "%*d", 1000, 7)), 1000);
    tc_arena_free(&arena);
}

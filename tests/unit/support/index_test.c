#include "engine/support/index.h"
#include "tests/unit/test.h"

TEST(an_index_offers_every_item_of_a_hash_even_past_its_last_slot)
{
    tc_arena arena = {0};
    tc_index index = {0};
    for (uint32_t i = 0; i < 40; i++)
        REQUIRE(tc_index_add(&index, i % 2 ? UINT64_MAX : 0, i, &arena));
    uint64_t offered = 0;
    uint32_t item;
    for (size_t n_probes = 0; tc_index_next(&index, UINT64_MAX, &n_probes, &item);)
        offered += UINT64_C(1) << item;
    CHECK_EQUAL(offered, 0xaaaaaaaaaa);
    CHECK(!tc_index_next(&index, UINT64_C(1) << 63, &(size_t){0}, &item));
    tc_arena_free(&arena);
}

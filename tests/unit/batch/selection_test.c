#include "engine/batch/selection.h"
#include "tests/unit/test.h"

TEST(shards_count_from_one)
{
    static const char *const refused[] = {"0/2",  "3/2",  "1/0",      "1",
                                          "1/",   "/2",   "a/b",      "-1/2",
                                          "1/-2", "1/2x", "1/100001", "1/4294967297"};
    tc_shard shard;
    for (size_t i = 0; i < TC_COUNT(refused); i++)
        CHECK_THAT(!tc_shard_parse(refused[i], &shard), "'%s' was accepted", refused[i]);
    REQUIRE(tc_shard_parse("2/16", &shard));
    CHECK_EQUAL(shard.index, 2);
    CHECK_EQUAL(shard.count, 16);
}

TEST(shards_split_similar_ids_evenly)
{
    unsigned sizes[4] = {0};
    for (unsigned n = 0; n < 4000; n++) {
        char id[32];
        snprintf(id, sizeof id, "s/t/n=%u", n);
        for (uint32_t i = 0; i < 4; i++)
            sizes[i] += tc_shard_holds((tc_shard){i + 1, 4}, id);
    }
    CHECK_EQUAL(sizes[0] + sizes[1] + sizes[2] + sizes[3], 4000);
    for (size_t i = 0; i < 4; i++)
        CHECK_THAT(sizes[i] > 900 && sizes[i] < 1100, "a shard has %u of 4000", sizes[i]);
}

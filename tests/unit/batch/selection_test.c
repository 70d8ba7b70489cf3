#include "engine/batch/selection.h"
#include "tests/unit/test.h"
#include "tools/cli/registry.h"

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

static bool stop_at_third_poll(void *context)
{
    return ++*(unsigned *)context >= 3;
}

TEST(selecting_stops_when_it_is_asked_to)
{
    static const char *const words[] = {"cast", "--size", "1..100"};
    tc_specs *specs = tc_specs_load(&(tc_spec_options){
        .codelets = tc_registry_codelets(), .try_words = words, .n_try_words = TC_COUNT(words)});
    REQUIRE(specs);
    unsigned n_polls = 0;
    const tc_selection_hooks hooks = {.should_stop = stop_at_third_poll,
                                      .report_context = &n_polls};
    tc_selection selection;
    tc_error err;
    CHECK(!tc_select(specs, &(tc_filter){0}, &hooks, &selection, &err));
    CHECK_EQUAL(n_polls, 3);
    CHECK(selection.n_cases + selection.n_undefined <= 2);
    tc_ordinals_free(&selection.cases);
    tc_specs_free(specs);
}

#include "engine/batch/nonce.h"
#include "tests/unit/test.h"

TEST(a_nonce_is_a_32_bit_number)
{
    static const struct {
        const char *text;
        int64_t nonce; /* -1: refused */
    } rows[] = {
        {"0", 0},       {"010", 10}, {"0x10", 16}, {"0XfFfFfFfF", UINT32_MAX},
        {"", -1},       {"-1", -1},  {"0x", -1},   {"4294967296", -1},
        {"random", -1}, {"1 ", -1},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_batch_options options = {0};
        tc_error err;
        const bool ok = tc_nonce_give(&options, rows[i].text, &err);
        CHECK_THAT(ok ? options.has_nonce && options.nonce == rows[i].nonce : rows[i].nonce < 0,
                   "'%s'", rows[i].text);
    }
}

static uint32_t start_shard(const char *batch, uint32_t index)
{
    tc_manifest_line line = {TC_MANIFEST_KEY_BATCH, batch};
    const tc_batch_options options = {.traces_dir = tc_test_path("nonces"),
                                      .filter.shard = {index, 2}};
    uint32_t nonce;
    tc_error err;
    REQUIRE(tc_nonce_choose(&options, &(tc_manifest){1, &line}, &nonce, &err));
    return nonce;
}

TEST(batches_that_overlap_in_time_keep_their_own_nonces)
{
    const uint32_t first = start_shard("1 a", 1), second = start_shard("1 b", 2);
    CHECK(first != second);
    CHECK_EQUAL(start_shard("1 b", 1), second);
    CHECK_EQUAL(start_shard("1 a", 2), first);
}

/* Tests that patched lists read back exactly, and that damaged ones are refused. */
#include "engine/support/random.h"
#include "engine/trace/patches.h"
#include "engine/trace/wire.h"
#include "tests/unit/test.h"

/* A list of one section, which is zeros but for a few bytes. */
static void add_list(tc_text *lists, size_t size_bytes, uint32_t n_changed, tc_random *random)
{
    TC_WIRE_PUT(lists, 1, 3, size_bytes);
    char *bytes = tc_text_extend(lists, size_bytes);
    REQUIRE(bytes);
    memset(bytes, 0, size_bytes);
    for (uint32_t i = 0; i < n_changed; i++)
        bytes[tc_random_below(random, (uint32_t)size_bytes)] = (char)tc_random_next(random);
}

static size_t check_round_trip(const tc_text *lists, size_t n_lists)
{
    tc_text patched = {0}, read = {0};
    tc_patches_make(lists, n_lists, &patched);
    CHECK(tc_patches_apply(&patched, n_lists, &read));
    CHECK(read.length == lists->length && memcmp(read.bytes, lists->bytes, read.length) == 0);
    CHECK(!tc_patches_apply(&patched, n_lists - 1, &read));
    CHECK(!tc_patches_apply(&patched, n_lists + 1, &read));
    const size_t size_bytes = patched.length;
    tc_text_free(&patched);
    tc_text_free(&read);
    return size_bytes;
}

TEST(lists_of_any_size_read_back_and_never_grow)
{
    tc_random random = {1};
    for (size_t size_bytes = 1; size_bytes < 300; size_bytes++) {
        tc_text lists = {0};
        for (size_t i = 0; i < 20; i++)
            add_list(&lists, size_bytes + 256 * (size_t)tc_random_below(&random, 2),
                     tc_random_below(&random, 4) * (i % 5 ? 1 : 50), &random);
        CHECK(check_round_trip(&lists, 20) <= lists.length);
        tc_text_free(&lists);
    }
}

TEST(like_lists_shrink_up_to_the_limit_on_their_size)
{
    tc_random random = {2};
    for (size_t excess = 0; excess < 2; excess++) {
        tc_text lists = {0};
        for (size_t i = 0; i < 8; i++)
            add_list(&lists, TC_PATCHED_LIST_BYTES_MAX - 4 + excess, 1, &random);
        CHECK_EQUAL(check_round_trip(&lists, 8) < lists.length / 6, !excess);
        tc_text_free(&lists);
    }
}

static bool applies(const char *bytes, size_t size_bytes)
{
    tc_text patched = {0}, read = {0};
    tc_text_append(&patched, bytes, size_bytes);
    const bool ok = tc_patches_apply(&patched, 2, &read);
    tc_text_free(&patched);
    tc_text_free(&read);
    return ok;
}

#define APPLIES(patch) applies("\1\3\1x" patch, sizeof("\1\3\1x" patch) - 1)

TEST(a_damaged_patch_is_refused)
{
    CHECK(APPLIES("\0\1\1\1\3\1y"));
    CHECK(!APPLIES("\0\0\0"));       /* to itself */
    CHECK(!APPLIES("\0\2\0"));       /* to a list before the first */
    CHECK(!APPLIES("\0\1"));         /* without its map */
    CHECK(!APPLIES("\0\1\1\1\3\1")); /* cut short */
    CHECK(!APPLIES("\0\1\2"));       /* of a word past the end */
}

#include "engine/exchange/timeline.h"
#include "tests/unit/test.h"

#define SYNC 0x41800003
#define RETURN 0x43a00000

TEST(continuations_extend_a_message_until_a_gap)
{
    static const uint32_t words[] = {SYNC,       0x78200029, 0x70200001, 0x70180007, 0x40a00001,
                                     0x70000002, 0x78000000, 0x64008640, RETURN,     0};
    const tc_call call = {.words = words, .n_words = TC_COUNT(words), .address = 0x50000};
    tc_arena arena = {0};
    tc_timeline t;
    REQUIRE(!tc_timeline_read(&call, tc_device_find("ipu2"), &arena, &t));
    REQUIRE(t.n_messages == 2 && t.n_pointers == 1 && t.n_muxes == 1);
    CHECK(t.messages[0].cycle == 1 && t.messages[0].n_words == 5 && t.messages[0].offset == 5);
    CHECK(t.messages[1].cycle == 8 && t.messages[1].offset == 10 && t.messages[1].directions == 2);
    CHECK(t.pointers[0].cycle == 5 && t.pointers[0].value == 7);
    CHECK_EQUAL(t.muxes[0].cycle, 12);
    CHECK_EQUAL(t.end_cycle, 12);
    CHECK_EQUAL(t.n_words, 9);
    tc_arena_free(&arena);
}

TEST(a_row_that_cannot_run_says_why)
{
    static const struct {
        uint32_t address, n_words, words[4];
        const char *why;
    } rows[] = {
        {0x50000, 0, {0}, "no words"},
        {0x50000, 2, {0x40a00000, RETURN}, "word 0 (0x40a00000: delay 0) must be sync 3"},
        {0x50000, 3, {1, SYNC, RETURN}, "patch index"},
        {0x50000, 2, {SYNC, 0x40a00000}, "no return"},
        {0x50000, 3, {SYNC, 0, RETURN}, "no return (0x43a00000) before it"},
        {0x50000, 3, {SYNC, 0x12345678, RETURN}, "word 1 (0x12345678) is not an exchange"},
        {0x50000, 3, {SYNC, SYNC, RETURN}, "deadlock"},
        {0x50000, 3, {SYNC, 0x41800007, RETURN}, "does not belong"},
        {0x50000, 3, {SYNC, 0x40c00000, RETURN}, "does not belong"},
        {0x50000, 3, {SYNC, 0x60040003, RETURN}, "format whose meaning is not known"},
        {0x50000, 3, {SYNC, 0x70000001, RETURN}, "no send comes before"},
        {0x50000, 3, {SYNC, 0x70100000, RETURN}, "no send comes before"},
        {0x50000, 4, {SYNC, 0x78000001, 0x70000005, RETURN}, "changes between 32-bit and 64-bit"},
        {0x50000, 4, {SYNC, 0xf0000000, 0x19000000, RETURN}, "not 8-byte aligned"},
        {0x50004, 2, {SYNC, 0xf0000000}, "second word"},
        {0x80000, 2, {SYNC, RETURN}, "code runs only"},
        {0x7fffc, 2, {SYNC, RETURN}, "code runs only"},
        {0x50002, 2, {SYNC, RETURN}, "code runs only"},
        {0x40000, 2, {SYNC, RETURN}, "code runs only"},
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_call call = {
            .words = rows[i].words, .n_words = rows[i].n_words, .address = rows[i].address};
        tc_timeline t;
        CHECK_CONTAINS(tc_timeline_read(&call, tc_device_find("ipu2"), &arena, &t), rows[i].why);
    }
    tc_arena_free(&arena);
}

TEST(a_row_that_leaves_the_barrier_to_its_caller_has_none_later)
{
    static const uint32_t words[] = {0x40a00000, SYNC, RETURN};
    const tc_call call = {.words = words, .n_words = 3, .address = 0x50000, .may_lack_sync = true};
    tc_arena arena = {0};
    tc_timeline t;
    CHECK_CONTAINS(tc_timeline_read(&call, tc_device_find("ipu2"), &arena, &t),
                   "word 1 (0x41800003: sync 3) is a barrier, which only a row's first");
    tc_arena_free(&arena);
}

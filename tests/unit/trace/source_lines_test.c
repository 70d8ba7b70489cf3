/* Tests that instructions are added up by their source line and macro call. */
#include "engine/trace/source_lines.h"
#include "tests/unit/test.h"

TEST(a_line_counts_once_for_each_call_and_lines_follow_the_code)
{
    enum { N_RAN = 7 };
    const tc_profile_line *ran = (const tc_profile_line[N_RAN]){
        {0x20, {"k.S", 9, false}, "exitz $mzero", NULL, false, 1, 6},
        {0x00, {"k.S", 5, false}, "first of .rept", NULL, false, 2, 12},
        {0x04, {"k.S", 6, false}, "second of .rept", NULL, false, 2, 12},
        {0x08, {"k.S", 5, false}, "first again", NULL, false, 3, 18},
        {0x10, {"k.S", 2, false}, "macro", "in M, called at k.S:7", false, 1, 6},
        {0x14, {"k.S", 2, false}, "macro", "in M, called at k.S:8", false, 9, 54},
        {0x18, {"other.S", 5, false}, "included", NULL, false, 1, 6},
    };
    static const struct {
        uint32_t address, n_instructions, count, cycles;
    } wanted[] = {{0x00, 2, 5, 30}, {0x04, 1, 2, 12}, {0x10, 1, 1, 6},
                  {0x14, 1, 9, 54}, {0x18, 1, 1, 6},  {0x20, 1, 1, 6}};
    tc_arena arena = {0};
    const tc_source_lines lines =
        tc_source_lines_of(&(tc_record_profile){"k", 1, N_RAN, ran}, &arena);
    REQUIRE(lines.n_items == TC_COUNT(wanted));
    CHECK_EQUAL(lines.cycles, 114);
    for (size_t i = 0; i < lines.n_items; i++) {
        CHECK_EQUAL(lines.items[i].first->address, wanted[i].address);
        CHECK_EQUAL(lines.items[i].n_instructions, wanted[i].n_instructions);
        CHECK_EQUAL(lines.items[i].count, wanted[i].count);
        CHECK_EQUAL(lines.items[i].cycles, wanted[i].cycles);
    }
    const tc_source_lines hottest = tc_source_lines_by_cycles(lines, &arena);
    CHECK(hottest.items[0].cycles == 54 && hottest.items[5].first->address == 0x20);
    tc_arena_free(&arena);
}

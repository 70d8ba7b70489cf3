/* Tests where two versions of assembly are said to part, and which lines are said to change. */
#include "engine/diff/compare.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/assembly_sample.h"
#include "tools/wording/assembly_change.h"
#include "tools/wording/change.h"

static const char *const plain[] = {"setzi $m0, 2", "add $m1, $m1, 1", "brnzdec $m0, loop",
                                    "exitz $mzero"};
static const char *const padded[] = {"setzi $m0, 2", "add $m1, $m1, 1", "nop", "brnzdec $m0, loop",
                                     "exitz $mzero"};

static assembly_sample a, b;
static tc_arena arena;
static tc_changes changes;

static size_t compare(void)
{
    tc_arena_reset(&arena);
    tc_changes_start(&changes, 0, &arena);
    tc_compare_records(&a.base.record, &b.base.record, 10, &changes);
    return changes.n_items;
}

static const char *message(size_t i)
{
    REQUIRE(i < changes.n_items);
    return tc_change_in_words(&changes, &changes.items[i]).message;
}

static void start_alike(void)
{
    assembly_sample_make(&a, plain, "abcbcd");
    assembly_sample_make(&b, plain, "abcbcd");
}

TEST(moved_lines_and_new_names_are_no_difference)
{
    start_alike();
    b.profile.kernel = "renamed";
    b.lines[2].text = "brnzdec $m0, again";
    for (size_t i = 0; i < b.profile.n_lines; i++) {
        b.lines[i].source = (tc_source){"new.S", b.lines[i].source.line + (i > 1), false};
        b.lines[i].address += 64;
    }
    CHECK_EQUAL(compare(), 0);
    b.base.record.n_vertices = 0;
    CHECK_EQUAL(compare(), 0);
}

TEST(whole_histories_give_the_context_and_the_cycle)
{
    assembly_sample_make(&a, plain, "abcbcd");
    assembly_sample_make(&b, padded, "abcdbcde");
    REQUIRE(compare() == 3);
    CHECK_EQUAL(changes.kinds, TC_CHANGE_BIT(TC_CHANGE_CYCLES));
    CHECK_TEXT(message(0), "the runs part at step 1 (double), tile 3, worker 1, instruction 3 "
                           "(cycle 12): `brnzdec $m0, loop` at k.S:3 -> `nop` at k.S:3");
    CHECK_TEXT(message(1), "simulated 36 -> 48 (+33.3%)");
    const tc_change *lines = &changes.items[2];
    REQUIRE(lines->subject == TC_CHANGED_LINES && lines->count == 1);
    CHECK(!lines->lines.items->a && lines->lines.items->b->cycles == 12);
}

TEST(a_branch_to_another_place_is_where_the_runs_part)
{
    static const char *const bundled[] = {"nop", "{bri x; fnop}", "br $m1", "br $m2"};
    for (size_t n_vertices = 0; n_vertices < 2; n_vertices++) {
        assembly_sample_make(&a, bundled, "abc");
        assembly_sample_make(&b, bundled, "abd");
        a.base.record.n_vertices = n_vertices;
        compare();
        CHECK_CONTAINS(message(0), "`br $m1` at k.S:3 -> `br $m2` at k.S:4");
        b.lines[1].text = "{bri y; fnop}";
        compare();
        CHECK_CONTAINS(message(0), "`{bri x; fnop}` at k.S:2 -> `{bri y; fnop}` at k.S:2");
    }
}

TEST(the_earliest_context_to_part_is_named)
{
    assembly_sample_make(&a, plain, "abcbcd");
    assembly_sample_make(&b, plain, "abcd");
    compare();
    CHECK_CONTAINS(message(0),
                   "worker 1, instruction 4 (cycle 18): `add $m1, $m1, 1` at k.S:2 -> ");
    a.histories[1] = (tc_history){TC_SUPERVISOR, 1, 1, &a.issued[1]};
    a.vertex.n_histories = 2;
    compare();
    CHECK_CONTAINS(message(0),
                   "the supervisor, instruction 1 (cycle 6): `add $m1, $m1, 1` at k.S:2 "
                   "-> (nothing more)");
}

TEST(other_values_are_named_unless_they_are_addresses_or_unknown)
{
    start_alike();
    a.writes[0].bits = 0x50000;
    b.writes[0].bits = 0x54000;
    a.writes[1] = (tc_register_write){0, 0x0107, 0xff00};
    b.writes[1] = (tc_register_write){0, 0x0207, 0xff00};
    CHECK_EQUAL(compare(), 0);
    b.writes[3].bits = b.writes[4].bits = 9;
    REQUIRE(compare() == 1);
    CHECK_EQUAL(changes.kinds, 0);
    CHECK_CONTAINS(message(0), "instruction 4 (cycle 18): `add $m1, $m1, 1` at k.S:2 writes "
                               "$m0=0x00000001 -> $m0=0x00000009");
}

TEST(without_whole_histories_only_the_profiles_speak)
{
    for (int lack = 0; lack < 3; lack++) {
        assembly_sample_make(&a, plain, "abcbcd");
        assembly_sample_make(&b, padded, "abcdbcde");
        a.base.record.n_vertices = lack != 0;
        a.histories->n_issued += lack == 1;
        a.profile.n_vertices += lack == 2;
        compare();
        CHECK_CONTAINS(message(0), "in the order in which workers first ran them, they part at "
                                   "`brnzdec $m0, loop` at k.S:3 -> `nop` at k.S:3; for the exact");
        CHECK_EQUAL(changes.items[0].origin.worker, -1);
    }
    assembly_sample_make(&b, plain, "abcd");
    compare();
    CHECK_CONTAINS(message(0),
                   "the first whose count differs is `add $m1, $m1, 1` at k.S:2: 2 -> 1");
}

TEST(a_long_table_keeps_the_largest_changes_in_the_order_of_the_code)
{
    start_alike();
    b.lines[0].cycles += 6;
    b.lines[1].cycles -= 12;
    b.lines[3].cycles += 60;
    b.lines[3].text = "exitz $m0";
    compare();
    size_t n_rows;
    const tc_line_words *rows =
        tc_changed_lines_in_words(&changes, &changes.items[changes.n_items - 1], 2, &n_rows);
    REQUIRE(n_rows == 2);
    CHECK_TEXT(rows[0].change.text, "-12");
    CHECK_TEXT(rows[1].change.text, "+60");
    CHECK_TEXT(rows[1].text.text, "exitz $mzero -> exitz $m0");
}

TEST(c_against_assembly_says_where_each_figure_comes_from)
{
    start_alike();
    sample_make(&a.base, 0);
    REQUIRE(compare() == 2);
    CHECK_EQUAL(changes.kinds, 0);
    CHECK_TEXT(message(0), "only B ran k as assembly");
    CHECK_TEXT(message(1), "100 -> 36 (-64.0%); A's are estimated, and B's are simulated");
    a.base.record.outcome.has_cycles = false;
    REQUIRE(compare() == 1);
    CHECK_TEXT(message(0),
               "only B ran k as assembly; it took 36 simulated cycles, and A has no cycles");
}

/* Tests each kind of change between two records, as data and in words. */
#include "engine/diff/compare.h"
#include "engine/numeric/real.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/sample.h"
#include "tools/wording/change.h"

#include <math.h>

#define ONLY(kind) TC_CHANGE_BIT(TC_CHANGE_##kind)

static sample a, b;
static tc_arena arena;
static tc_changes changes;

static void start(void)
{
    sample_make(&a, 0);
    sample_make(&b, 0);
}

static uint32_t compare(void)
{
    tc_arena_reset(&arena);
    tc_changes_start(&changes, 0, &arena);
    tc_compare_records(&a.record, &b.record, 10, &changes);
    return changes.kinds;
}

static tc_change_words words(size_t i)
{
    REQUIRE(i < changes.n_items);
    return tc_change_in_words(&changes, &changes.items[i]);
}

TEST(how_a_case_was_computed_is_no_difference)
{
    start();
    sample_overrun(&a);
    sample_overrun(&b);
    b.params[0].value = "ipu21";
    b.params[1].value = "b.c";
    b.record.hashes.inputs.bytes[0] ^= 1; /* the device is hashed */
    b.finding.source.line++;
    b.finding.message = "other words";
    b.activities[0].loads = 99;
    b.activities[0].kernel = b.steps[1].name = "twice";
    b.blocks[1].address += 64;
    b.ranges[0] = a.ranges[1];
    b.ranges[1] = a.ranges[0];
    CHECK_EQUAL(compare(), 0);
    CHECK_EQUAL(changes.n_items, 0);
}

TEST(changed_values_give_the_first_and_the_largest)
{
    start();
    b.y[5] = nextafterf(10, 11);
    b.y[6] = 13; /* from 12, where a float's ULP is 2^-20 */
    sample_rehash(&b);
    CHECK_EQUAL(compare(), ONLY(RESULTS));
    CHECK_TEXT(
        words(0).message,
        "step 1 (double), tile 3, worker 1: y[5]: 10 (0x41200000) -> 10.000001 (0x41200001), "
        "distance 1 ULP; 2 of 8 elements differ, largest distance 1048576 ULPs");
    const tc_change *change = changes.items;
    REQUIRE(change->subject == TC_CHANGED_ELEMENT);
    CHECK(change->tensor == &b.tensors[1] && change->index == 5 && change->count == 2);
    CHECK(change->origin.step == 1 && change->origin.tile == 3 && change->origin.worker == 1);
    CHECK(change->element.a == 0x41200000 && change->element.b == 0x41200001);
    CHECK(change->element.distance == 1 && change->element.max_distance == 1 << 20);
}

TEST(nans_differ_only_where_they_are_copied)
{
    start();
    a.y[0] = NAN;
    b.y[0] = -NAN;
    a.record.has_hashes = false;
    CHECK_EQUAL(compare(), 0);
    b.tensors[1].is_copied = true;
    CHECK_EQUAL(compare(), ONLY(RESULTS));
}

TEST(another_work_split_changes_accesses_alone)
{
    start();
    b.ranges[0].length = 24;
    b.ranges[1].start = 24;
    b.ranges[1].length = 8;
    CHECK_EQUAL(compare(), ONLY(ACCESSES));
    CHECK_TEXT(words(0).message,
               "step 1 (double), tile 3, worker 0: writes y[0..3] -> y[0..5]; 2 ranges differ");
    CHECK_EQUAL(changes.items[0].index, 4);
}

TEST(an_overrun_changes_verdict_guards_and_accesses)
{
    start();
    sample_overrun(&b);
    CHECK_EQUAL(compare(), ONLY(VERDICT) | ONLY(GUARDS) | ONLY(ACCESSES));
    CHECK_TEXT(words(0).message, "pass -> fail (guard-overwritten)");
    CHECK_TEXT(words(1).message,
               "step 1 (double), tile 3, worker 1: byte 0 past the end of y (y[8]): intact -> "
               "overwritten with 0x00; 2 bytes differ");
    const tc_change *guard = &changes.items[1];
    REQUIRE(guard->subject == TC_CHANGED_GUARD);
    CHECK(guard->guard.offset == 0 && guard->guard.a == TC_GUARD_BYTE_INTACT &&
          guard->guard.b == 0);
}

TEST(a_mended_overrun_is_blamed_on_a_step_of_the_first_run)
{
    start();
    sample_overrun(&a);
    b.steps[1].name = "mended";
    compare();
    CHECK(changes.items[1].origin_is_in_a);
    CHECK_CONTAINS(words(1).message, "step 1 (double), tile 3, worker 1: byte 0 past");
    CHECK_TEXT(words(1).b, "intact");
}

TEST(a_tensor_may_change_its_shape_or_go)
{
    start();
    b.tensors[1].type = TC_INT;
    b.record.has_hashes = false;
    compare();
    CHECK_TEXT(words(0).message, "y: float[8] -> int[8]");
    b.tensors[1].name = "z";
    compare();
    CHECK_TEXT(words(0).message, "only A has the tensor y, float[8]");
    CHECK_TEXT(words(1).message, "only B has the tensor z, int[8]");
}

TEST(changed_fp_flags_are_minor)
{
    start();
    b.record.outcome.fp_flags = TC_FP_OVERFLOW;
    CHECK_EQUAL(compare(), 0);
    CHECK_EQUAL(changes.minor_kinds, ONLY(RESULTS));
    CHECK_TEXT(words(0).message, "FP flags: none -> overflow");
}

TEST(a_modified_input_counts_with_the_guards)
{
    static const float modified[SAMPLE_ELEMS] = {0, 1, 2, 3, 4, 5, 6, 0};
    start();
    b.tensors[0].final.whole = (const uint8_t *)modified;
    CHECK_EQUAL(compare(), ONLY(GUARDS));
    CHECK_CONTAINS(words(0).message, "the input x[7]: 7 ");
}

TEST(inputs_name_the_parameter_and_the_element)
{
    start();
    b.params[2].value = "int";
    b.x[2] = 5;
    sample_rehash(&b);
    CHECK_EQUAL(compare(), ONLY(INPUTS));
    CHECK_TEXT(words(0).message, "to: half -> int");
    CHECK_CONTAINS(words(1).message, "x[2]: 2 (0x40000000) -> 5 ");
}

TEST(a_hash_speaks_for_values_that_are_not_kept)
{
    start();
    b.record.hashes.results.bytes[0] ^= 1;
    b.record.hashes.guards.bytes[0] ^= 1;
    CHECK_EQUAL(compare(), ONLY(RESULTS) | ONLY(GUARDS));
    b.tensors[1].final = (tc_record_bytes){.n_chunks = 1, .chunks = &(tc_chunk){.hash = 1}};
    compare();
    CHECK_CONTAINS(words(0).message, "--trace-level full");
}

TEST(a_count_is_a_lower_bound_beside_chunks_that_are_not_kept)
{
    static const float zeros[TC_CHUNK_BYTES / sizeof(float)], one[TC_COUNT(zeros)] = {1};
    const tc_chunk was[] = {{1, (const uint8_t *)zeros}, {2, NULL}};
    const tc_chunk now[] = {{3, (const uint8_t *)one}, {4, NULL}};
    start();
    a.tensors[1].n_elems = b.tensors[1].n_elems = 16390;
    a.tensors[1].final = (tc_record_bytes){.n_chunks = 2, .chunks = was};
    b.tensors[1].final = (tc_record_bytes){.n_chunks = 2, .chunks = now};
    b.record.has_hashes = false;
    compare();
    CHECK_CONTAINS(words(0).message, "; at least 1 of 16390 elements differs");
    CHECK_CONTAINS(words(1).message, "1 chunk kept only as hashes, first within y[16384..16389]");
}

TEST(a_late_receive_changes_the_exchange_alone)
{
    start();
    b.events[1].cycle++;
    CHECK_EQUAL(compare(), ONLY(EXCHANGE));
    CHECK_CONTAINS(words(0).a, "in cycle 60 tile 3 receives 8 words");
    CHECK_CONTAINS(words(0).b, "in cycle 61 tile 3 receives 8 words");
    CHECK_EQUAL(changes.items[0].count, 1);
}

TEST(what_the_caps_left_out_still_counts)
{
    start();
    a.steps[1].n_dropped_ranges = b.steps[1].n_dropped_ranges = 5;
    b.steps[1].dropped_ranges_hash = 1;
    CHECK_EQUAL(compare(), ONLY(ACCESSES));
    CHECK_CONTAINS(words(0).message, "among the 5 ranges past those that a trace keeps");
}

TEST(one_extra_step_is_one_difference)
{
    start();
    b.steps[2] = b.steps[1];
    b.steps[1] = b.steps[0];
    b.steps[0] = (tc_step_outcome){.kind = TC_STEP_EXCHANGE, .name = "fetch"};
    b.record.outcome.n_steps = 3;
    compare();
    REQUIRE(changes.n_items == 1);
    CHECK_TEXT(words(0).message, "step 0 (fetch): only B has this exchange step");

    b.ranges[1].length = 4; /* so that neither end is common to both */
    compare();
    REQUIRE(changes.n_items == 2);
    CHECK_CONTAINS(words(0).message, "step 2 (double), tile 3, worker 1: writes");
    CHECK_CONTAINS(words(1).message, "step 0 (fetch): only B");
}

TEST(cycles_below_the_threshold_are_minor)
{
    start();
    b.record.outcome.cycles = 109;
    CHECK_EQUAL(compare(), 0);
    CHECK_EQUAL(changes.minor_kinds, ONLY(CYCLES));
    b.record.outcome.cycles = 90;
    CHECK_EQUAL(compare(), ONLY(CYCLES));
    CHECK_TEXT(words(0).message, "estimated 100 -> 90 (-10.0%)");
    b.record.outcome.has_cycles = false;
    CHECK_EQUAL(compare(), 0);
}

TEST(memory_is_the_fullest_tile_and_the_mapping)
{
    start();
    b.record.max_tile_bytes = 32;
    b.blocks[0].tile = 4;
    CHECK_EQUAL(compare(), ONLY(MEMORY));
    CHECK_TEXT(words(0).message, "bytes on the fullest tile: 64 -> 32 (-50.0%)");
    CHECK_TEXT(words(1).message, "region 0 of x: 32 bytes on tile 3 -> 32 bytes on tile 4");
    b.tensors[0].n_blocks = 0;
    compare();
    CHECK_TEXT(words(1).message, "region 0 of x: 32 bytes on tile 3 -> absent");
}

TEST(a_change_of_state_or_code_is_only_a_note)
{
    start();
    b.record.tile_total = (tc_tile_total){true, 3, 64, 16, 30};
    CHECK_EQUAL(compare() | changes.minor_kinds, 0);
    a.record.tile_total = (tc_tile_total){true, 3, 64, 16, 20};
    CHECK_EQUAL(compare(), 0);
    CHECK_EQUAL(changes.minor_kinds, ONLY(MEMORY));
    CHECK_TEXT(words(0).message,
               "bytes of data, vertex state and code on a tile: 100 -> 110 (+10.0%)");
}

TEST(a_skipped_case_differs_in_its_verdict_alone)
{
    start();
    b.record = (tc_record){
        .codelet = "custom", .status = TC_SKIP, .n_params = TC_COUNT(b.params), .params = b.params};
    CHECK_EQUAL(compare(), ONLY(VERDICT));
}

#include "tests/unit/judge/rig.h"
#include "tests/unit/test.h"

#define BIT(kind) TC_KIND_BIT(TC_##kind)

TEST(each_fault_gives_exactly_its_findings)
{
    static const struct {
        tc_rig rig;
        uint32_t kinds;
        const char *message; /* part of the first finding's */
    } rows[] = {
        {{.entry = tc_test_copies}, 0, NULL},
        {{.entry = tc_test_copies, .traps = true}, 0, NULL},
        {{.entry = tc_test_reads_past_the_end},
         BIT(OUT_OF_BOUNDS_READ),
         "loads 2 bytes from x[7], just past the end of its 7 elements"},
        {{.entry = tc_test_reads_past_the_end, .overread_bytes = 1},
         BIT(OUT_OF_BOUNDS_READ),
         "that reach x[7]"},
        {{.entry = tc_test_reads_past_the_end, .overread_bytes = 2}, 0, NULL},
        {{.entry = tc_test_writes_past_the_end},
         BIT(OUT_OF_BOUNDS_WRITE) | BIT(GUARD_OVERWRITTEN),
         "stores 2 bytes to y[7]"},
        {{.entry = tc_test_writes_before_the_start},
         BIT(OUT_OF_BOUNDS_WRITE) | BIT(GUARD_OVERWRITTEN),
         "y[-1], 2 bytes before the start"},
        {{.entry = tc_test_sets_too_much},
         BIT(OUT_OF_BOUNDS_WRITE) | BIT(GUARD_OVERWRITTEN) | BIT(MISMATCH),
         "stores 5 bytes that reach y[7]"},
        {{.entry = tc_test_modifies_its_input}, BIT(INPUT_MODIFIED), "x[2], which is an input"},
        {{.entry = tc_test_loads_misaligned}, BIT(MISALIGNED), "is not a multiple of 4"},
        {{.entry = tc_test_accumulates},
         BIT(UNINITIALISED_READ) | BIT(MISMATCH),
         "y[0], which nothing has written"},
        {{.entry = tc_test_skips_one},
         BIT(OUTPUT_UNWRITTEN),
         "y[0] was never written; 1 of 7 elements is unwritten"},
        {{.entry = tc_test_skips_one, .has_no_reference = true}, BIT(OUTPUT_UNWRITTEN), "y[0]"},
        {{.entry = tc_test_skips_one, .leaves_first_unwritten = true}, 0, NULL},
        {{.entry = tc_test_copies, .leaves_first_unwritten = true},
         BIT(MISMATCH),
         "expected not written"},
        {{.entry = tc_test_gets_one_wrong},
         BIT(MISMATCH),
         "y[3]: expected 13 (0x000d) for the input 13 (0x000d), got 14 (0x000e)"},
        {{.entry = tc_test_stores_to_null},
         BIT(OUT_OF_BOUNDS_WRITE),
         "null pointer; the kernel was stopped"},
        {{.entry = tc_test_changes_its_state}, BIT(OUT_OF_BOUNDS_WRITE), "its own state struct"},
        {{.entry = tc_test_runs_away}, BIT(OUT_OF_BOUNDS_WRITE) | BIT(GUARD_OVERWRITTEN), "y[7]"},
        {{.entry = tc_test_gives_up}, BIT(CRASH), "stops: n is odd"},
        {{.entry = tc_test_traps}, BIT(CRASH), "hits a trap"},
        {{.entry = tc_test_overflows}, 0, NULL},
        {{.entry = tc_test_overflows, .traps = true}, BIT(FP_EXCEPTION), "converting uint 70000"},
        {{.entry = tc_test_divides_by_zero}, 0, NULL},
        {{.entry = tc_test_divides_by_zero, .traps = true}, BIT(FP_EXCEPTION), "division by zero"},
        {{.entry = tc_test_splits_by_word, .n_workers = 6, .n_elems = 99}, 0, NULL},
        {{.entry = tc_test_splits_by_element, .n_workers = 6},
         BIT(WORKER_RACE),
         "stores to y[1], and worker 0 at "},
        {{.entry = tc_test_reads_a_neighbours_result, .n_workers = 6},
         BIT(WORKER_RACE),
         "stores to it in the same compute set"},
        {{.entry = tc_test_copies, .n_vertices = 2}, BIT(WORKER_RACE), "of another vertex"},
        {{.entry = tc_test_merges}, 0, NULL},
        {{.entry = tc_test_merges_and_spills},
         BIT(GUARD_OVERWRITTEN),
         "the guard after y, offset 0: expected 0x02, got 0xff; 2 bytes changed; stored by worker "
         "0 at "},
        {{.entry = tc_test_merges_too_few}, BIT(OUTPUT_UNWRITTEN), "y[5] was never written"},
        {{.entry = tc_test_loads_the_edge_word},
         BIT(OUT_OF_BOUNDS_READ),
         "loads 4 bytes that reach y[7]"},
        {{.entry = tc_test_stores_the_edge_word},
         BIT(OUT_OF_BOUNDS_WRITE) | BIT(GUARD_OVERWRITTEN),
         "stores 4 bytes that reach y[7]"},
        {{.entry = tc_test_copies, .n_elems = 200000}, BIT(OUT_OF_MEMORY), "800000 bytes"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_record record = tc_rig_judge(&rows[i].rig);
        const uint32_t kinds = tc_findings_kinds(record.findings, record.n_findings);
        CHECK_THAT(kinds == rows[i].kinds, "row %zu: kinds 0x%x, not 0x%x: %s", i, kinds,
                   rows[i].kinds, record.n_findings ? record.findings->message : "");
        CHECK_EQUAL(record.status, rows[i].kinds ? TC_FAIL : TC_PASS);
        if (rows[i].message && kinds)
            CHECK_CONTAINS(record.findings->message, rows[i].message);
    }
}

TEST(a_line_that_faults_again_and_again_is_one_finding)
{
    const tc_record record = tc_rig_judge(&(tc_rig){.entry = tc_test_accumulates, .n_elems = 5000});
    const tc_finding *finding = tc_rig_finding(&record, TC_UNINITIALISED_READ);
    CHECK_EQUAL(record.n_findings, 2);
    CHECK_EQUAL(finding->count, 5000);
    CHECK_EQUAL(finding->tile, 3);
    CHECK_EQUAL(finding->worker, 0);
    CHECK_TEXT(finding->tensor, "y");
    CHECK_CONTAINS(finding->source.file, "faulty_kernel.c");
}

TEST(interleaved_work_is_one_strided_range_a_worker)
{
    const tc_record record =
        tc_rig_judge(&(tc_rig){.entry = tc_test_splits_by_word, .n_workers = 6, .n_elems = 1200});
    const tc_step_outcome *step = record.outcome.steps;
    REQUIRE(step->n_ranges == 12);
    for (size_t i = 0; i < step->n_ranges; i++) {
        const tc_range *range = &step->ranges[i];
        CHECK_EQUAL(range->is_write, range->tensor == 1);
        CHECK_EQUAL(range->start, 4 * range->worker);
        CHECK(range->length == 4 && range->stride == 24 && range->count == 100);
    }
    CHECK_EQUAL(step->activities[5].stores, 200);
}

TEST(plain_vertices_share_the_workers_at_a_sixth_of_the_rate)
{
    CHECK_EQUAL(
        tc_rig_judge(&(tc_rig){.entry = tc_test_splits_by_word, .n_workers = 6}).outcome.cycles,
        100);
    CHECK_EQUAL(tc_rig_judge(&(tc_rig){.entry = tc_test_copies, .n_vertices = 6}).outcome.cycles,
                600);
    CHECK_EQUAL(tc_rig_judge(&(tc_rig){.entry = tc_test_copies, .n_vertices = 7}).outcome.cycles,
                1200);
}

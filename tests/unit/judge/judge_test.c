#include "tests/unit/judge/rig.h"
#include "tests/unit/test.h"

static tc_record judge_against(tc_rig rig, const tc_case_hashes *line)
{
    rig.golden = (tc_golden_view){.is_judged = true, .line = line};
    return tc_rig_judge(&rig);
}

static uint32_t kinds_of(tc_record record)
{
    return tc_findings_kinds(record.findings, record.n_findings);
}

TEST(the_golden_judge_tells_missing_stale_and_mismatch_apart)
{
    const tc_rig plain = {.entry = tc_test_copies, .has_no_reference = true};
    const tc_case_hashes line = tc_rig_judge(&plain).hashes;
    CHECK_EQUAL(kinds_of(judge_against(plain, NULL)), TC_KIND_BIT(TC_GOLDEN_MISSING));
    CHECK_EQUAL(kinds_of(judge_against((tc_rig){.entry = tc_test_copies, .seed = 2}, &line)),
                TC_KIND_BIT(TC_GOLDEN_STALE));
    CHECK_EQUAL(
        judge_against((tc_rig){.entry = tc_test_splits_by_word, .n_workers = 6}, &line).status,
        TC_PASS);

    tc_record record =
        judge_against((tc_rig){.entry = tc_test_gets_one_wrong, .has_no_reference = true}, &line);
    CHECK_EQUAL(kinds_of(record), TC_KIND_BIT(TC_GOLDEN_MISMATCH));
    CHECK_CONTAINS(record.findings->message, "results hash");
    record = judge_against((tc_rig){.entry = tc_test_merges_and_spills}, &line);
    CHECK_CONTAINS(tc_rig_finding(&record, TC_GOLDEN_MISMATCH)->message, "guards hash");
}

TEST(unchecked_values_get_a_note)
{
    const tc_record record =
        tc_rig_judge(&(tc_rig){.entry = tc_test_copies, .has_no_reference = true});
    CHECK_CONTAINS(tc_rig_finding(&record, TC_NOTE)->message, "nothing checked the values");
    CHECK_EQUAL(tc_rig_judge(&(tc_rig){.entry = tc_test_copies}).n_findings, 0);
}

TEST(expectations_decide_the_status)
{
    static const struct {
        tc_entry entry;
        tc_expect expect;
        tc_status status;
    } rows[] = {
        {tc_test_writes_past_the_end, {.finding = TC_GUARD_OVERWRITTEN}, TC_PASS},
        {tc_test_writes_past_the_end, {.finding = TC_MISALIGNED}, TC_FAIL},
        {tc_test_copies, {.finding = TC_MISMATCH}, TC_FAIL},
        {tc_test_gives_up, {.finding = TC_CRASH}, TC_PASS},
        {tc_test_loads_misaligned, {.allowed[TC_MISALIGNED] = "known"}, TC_PASS},
        {tc_test_accumulates, {.allowed[TC_UNINITIALISED_READ] = "known"}, TC_FAIL},
        {tc_test_stores_to_null, {.allowed[TC_OUT_OF_BOUNDS_WRITE] = "known"}, TC_FAIL},
        {tc_test_gets_one_wrong, {.tolerance = {.is_set = true, .ulp = 1}}, TC_PASS},
        {tc_test_gets_one_wrong, {.tolerance = {.is_set = true, .abs = 1}}, TC_PASS},
        {tc_test_gets_one_wrong, {.tolerance = {.is_set = true, .rel = 0.08}}, TC_PASS},
        {tc_test_gets_one_wrong, {.tolerance = {.is_set = true, .rel = 0.07, .abs = 0.5}}, TC_FAIL},
        {tc_test_copies, {.cycles = {.is_set = true, .most = 600}}, TC_PASS},
        {tc_test_copies, {.cycles = {.is_set = true, .most = 599}}, TC_FAIL},
        {tc_test_copies, {.tile_bytes = {.is_set = true, .most = 28}}, TC_PASS},
        {tc_test_copies, {.tile_bytes = {.is_set = true, .most = 27}}, TC_FAIL},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const tc_record record =
            tc_rig_judge(&(tc_rig){.entry = rows[i].entry, .expect = rows[i].expect});
        CHECK_THAT(record.status == rows[i].status, "row %zu has the wrong status", i);
    }
}

TEST(a_long_case_has_totals_and_shows_its_failing_piece)
{
    tc_record record = tc_rig_judge(&(tc_rig){.entry = tc_test_gets_one_wrong, .n_pieces = 3});
    CHECK_EQUAL(record.outcome.cycles, 3 * 600);
    CHECK_EQUAL(tc_rig_finding(&record, TC_MISMATCH)->index, 17);
    REQUIRE(record.tensors[1].n_elems == 21);
    CHECK_EQUAL(tc_element_get(TC_USHORT, record.tensors[1].final.whole, 3), 13);
    CHECK_EQUAL(tc_element_get(TC_USHORT, record.tensors[1].final.whole, 17), 14);

    record =
        tc_rig_judge(&(tc_rig){.entry = tc_test_gets_one_wrong, .n_pieces = 3, .n_elems = 30000});
    CHECK_EQUAL(record.tensors[1].piece_start, 60000);
    CHECK_EQUAL(tc_element_get(TC_USHORT, record.tensors[1].final.whole, 3), 14);
}

TEST(a_large_tensor_keeps_only_its_failing_chunks)
{
    const tc_record record =
        tc_rig_judge(&(tc_rig){.entry = tc_test_gets_one_wrong, .n_elems = 140000});
    const tc_record_bytes final = record.tensors[1].final;
    REQUIRE(!final.whole && final.n_chunks == 5);
    CHECK(final.chunks[0].bytes && !final.chunks[1].bytes);
    CHECK(final.chunks[0].hash != record.tensors[1].expected.chunks[0].hash);
    CHECK_EQUAL(final.chunks[1].hash, record.tensors[1].expected.chunks[1].hash);
}

TEST(a_reference_that_fails_is_blamed_and_not_believed)
{
    const tc_error why = {.file = "ref.py", .line = 12, .msg = "x has no shape"};
    const tc_record record =
        tc_rig_judge(&(tc_rig){.entry = tc_test_gets_one_wrong, .reference_error = &why});
    CHECK_EQUAL(record.status, TC_FAIL);
    CHECK_EQUAL(kinds_of(record), TC_KIND_BIT(TC_CRASH));
    const tc_finding *finding = tc_rig_finding(&record, TC_CRASH);
    CHECK_TEXT(finding->message, "the reference, not the kernel, is at fault: x has no shape");
    CHECK_TEXT(finding->source.file, "ref.py");
    CHECK_EQUAL(finding->source.line, 12);
    CHECK_EQUAL(record.n_findings, 1);
}

/* Tests which profiles and histories a record keeps of many simulated vertices. */
#include "engine/judge/capture_assembly.h"
#include "tests/unit/test.h"

enum { N_TILES = 10 };

static const tc_kernel scale = {.name = "scale"}, other = {.name = "other"};

/* Odd tiles run the two lines in the other order, and tile 9 runs another kernel. */
static const tc_profile_line forwards[] = {{0x4c000, {"k.S", 1, false}, "one", NULL, false, 1, 6},
                                           {0x4c004, {"k.S", 2, false}, "two", NULL, false, 2, 12}};
static const tc_profile_line backwards[] = {
    {0x4c004, {"k.S", 2, false}, "two", NULL, false, 3, 18},
    {0x4c000, {"k.S", 1, false}, "one", NULL, false, 1, 12}};
static const tc_issued first_line = {.line = 0};
static const tc_history history = {.n_issued = 1, .n_kept = 1, .kept = &first_line};

static tc_arena arena;

static tc_record capture(tc_record record, bool keeps_all)
{
    static tc_simulation simulations[N_TILES];
    static tc_simulated_vertex vertices[N_TILES];
    static tc_step_outcome steps[] = {{.kind = TC_STEP_SYNC},
                                      {.n_simulated = N_TILES, .simulated = vertices}};
    for (uint32_t tile = 0; tile < N_TILES; tile++) {
        simulations[tile] =
            (tc_simulation){"", tile, false, 2, 1, tile % 2 ? backwards : forwards, &history};
        vertices[tile] = (tc_simulated_vertex){tile == 9 ? &other : &scale, &simulations[tile]};
    }
    record.outcome.n_steps = TC_COUNT(steps);
    record.outcome.steps = steps;
    tc_arena_reset(&arena);
    tc_capture_assembly(&record, keeps_all, &arena);
    return record;
}

static uint32_t kept_tiles(const tc_record *record)
{
    uint32_t tiles = 0;
    for (size_t i = 0; i < record->n_vertices; i++)
        tiles |= 1U << record->vertices[i].tile;
    return tiles;
}

TEST(a_passing_case_keeps_one_summed_profile_for_each_kernel)
{
    const tc_record record = capture((tc_record){.status = TC_PASS}, false);
    REQUIRE(record.n_profiles == 2 && record.profiles[0].n_lines == 2);
    const tc_profile_line *lines = record.profiles[0].lines;
    CHECK_EQUAL(record.profiles[0].n_vertices, 9);
    CHECK(lines[0].count == 9 && lines[0].cycles == 5 * 6 + 4 * 12);
    CHECK(lines[1].count == 5 * 2 + 4 * 3 && lines[1].cycles == 5 * 12 + 4 * 18);
    CHECK_TEXT(record.profiles[1].kernel, "other");
    CHECK_EQUAL(record.n_vertices, 0);
}

TEST(a_failing_case_keeps_the_vertices_that_its_findings_name)
{
    enum { N_FINDINGS = 6 };
    const tc_finding *findings =
        (const tc_finding[N_FINDINGS]){{.tile = 2},
                                       {.tile = 3},
                                       {.tile = 4},
                                       {.tile = 5},
                                       {.tile = 8, .is_note = true},
                                       {.tile = 7, .source = {"k.S", 2, false}}};
    tc_record failed = {.status = TC_FAIL};
    tc_record record = capture(failed, false);
    CHECK_EQUAL(kept_tiles(&record), 0xf);
    failed.findings = findings;
    failed.n_findings = N_FINDINGS;
    record = capture(failed, false);
    CHECK_EQUAL(kept_tiles(&record), 1 << 2 | 1 << 3 | 1 << 4 | 1 << 7);
    failed.outcome.was_stopped = true;
    record = capture(failed, false);
    CHECK_EQUAL(kept_tiles(&record), 1 << 2 | 1 << 3 | 1 << 7 | 1 << 9);
}

TEST(a_full_trace_keeps_every_history_with_its_own_lines)
{
    const tc_record record = capture((tc_record){.status = TC_PASS}, true);
    REQUIRE(record.n_vertices == N_TILES);
    for (const tc_record_vertex *it = record.vertices; it < record.vertices + N_TILES; it++) {
        CHECK_EQUAL(it->step, 1);
        CHECK_TEXT(record.profiles[it->profile].lines[it->histories->kept->line].text,
                   it->tile % 2 ? "two" : "one");
    }
}

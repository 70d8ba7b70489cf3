#include "engine/coverage/flow.h"
#include "engine/support/random.h"
#include "engine/support/text.h"
#include "tests/unit/test.h"

enum { TREE = 1, FAKE = 2 };

typedef struct {
    tc_text bytes;
    size_t unit_bytes;
} notes_file;

static void put_words(tc_text *out, const uint32_t *words, size_t n_words)
{
    tc_text_append(out, words, n_words * sizeof *words);
}

#define PUT(out, ...) \
    put_words(out, (const uint32_t[]){__VA_ARGS__}, TC_COUNT(((const uint32_t[]){__VA_ARGS__})))

static void put_record(notes_file *file, uint32_t tag, tc_text *record)
{
    PUT(&file->bytes, tag, (uint32_t)(record->length / file->unit_bytes));
    tc_text_append(&file->bytes, record->bytes, record->length);
    tc_text_free(record);
}

/* A loop on line 2 whose body, on line 3, calls a function. Line 4 is in a header of the system's.
 */
static notes_file write_loop(const char version[4], size_t unit_bytes)
{
    static const uint32_t arcs[][5] = {
        {0, 2, 0}, {2, 4, TREE}, {3, 4, 0, 1, TREE | FAKE}, {4, 3, 0, 5, TREE}, {5, 1, TREE}};
    static const uint32_t lines[][2] = {{2, 1}, {2, 2}, {3, 3}, {3, 2}, {4, 2}, {5, 4}};
    const uint32_t name_length = (uint32_t)(4 / unit_bytes);
    notes_file file = {.unit_bytes = unit_bytes};
    tc_text record = {0};
    tc_text_append(&file.bytes, "oncg", 4);
    tc_text_append(&file.bytes, version, 4);
    put_words(&file.bytes, (const uint32_t[4]){0}, unit_bytes == 1 ? 4 : 3);
    PUT(&record, 1, 2, 3, name_length, 'f', 0);
    put_record(&file, 0x01000000, &record);
    PUT(&record, 6);
    put_record(&file, 0x01410000, &record);
    for (size_t i = 0; i < TC_COUNT(arcs); i++) {
        put_words(&record, arcs[i], arcs[i][3] ? 5 : 3);
        put_record(&file, 0x01430000, &record);
    }
    for (size_t i = 0; i < TC_COUNT(lines); i++) {
        PUT(&record, lines[i][0], 0, name_length, lines[i][1] == 4 ? 'h' : 'k', lines[i][1], 0, 0);
        put_record(&file, 0x01450000, &record);
    }
    return file;
}

static tc_covered_file find_file(void *context, const char *path)
{
    (void)context;
    return (tc_covered_file){"k", strcmp(path, "k") == 0 ? "text" : NULL};
}

static uint64_t count_at(tc_coverage *coverage, uint32_t line, uint32_t branch, uint32_t way)
{
    const uint32_t point = tc_coverage_point(coverage, "k", line, branch, way);
    REQUIRE(point != TC_NO_POINT);
    return coverage->hits.counts[point];
}

static void check_loop(notes_file file)
{
    tc_arena arena = {0};
    tc_coverage coverage = {&arena, .find_file = find_file};
    tc_flows flows = {.coverage = &coverage};
    tc_flow_notes notes;
    REQUIRE(tc_flow_notes_read(file.bytes.bytes, file.bytes.length, &arena, &notes));
    REQUIRE(notes.n_functions == 1 && notes.functions->n_counters == 3);
    uint64_t counters[] = {2, 7, 7}; /* two calls, with seven turns in all */
    REQUIRE(tc_flows_add(&flows, notes.functions, counters, &arena));
    tc_coverage_seal(&coverage);
    tc_flows_collect(&flows, true);
    CHECK_EQUAL(counters[0] + counters[1] + counters[2], 0);
    counters[0] = 1;
    tc_flows_collect(&flows, false);
    CHECK_EQUAL(coverage.map.n_points, 5);
    CHECK_EQUAL(count_at(&coverage, 1, 0, 0), 2);
    CHECK_EQUAL(count_at(&coverage, 2, 0, 0), 9);
    CHECK_EQUAL(count_at(&coverage, 3, 0, 0), 7);
    CHECK_EQUAL(count_at(&coverage, 2, 1, 0), 7);
    CHECK_EQUAL(count_at(&coverage, 2, 1, 1), 2);
    CHECK_EQUAL(tc_coverage_point(&coverage, "k", 9, 0, 0), TC_NO_POINT);
    tc_arena_free(&arena);
    tc_text_free(&file.bytes);
}

TEST(both_formats_give_the_counts_of_a_loop)
{
    check_loop(write_loop("*11B", 4));
    check_loop(write_loop("*22B", 1));
}

TEST(an_old_format_and_a_graph_with_too_few_counters_are_refused)
{
    tc_arena arena = {0};
    tc_coverage coverage = {&arena, .find_file = find_file};
    tc_flow_notes notes;
    notes_file old = write_loop("*48A", 4), new = write_loop("*22B", 1);
    CHECK(!tc_flow_notes_read(old.bytes.bytes, old.bytes.length, &arena, &notes));
    REQUIRE(tc_flow_notes_read(new.bytes.bytes, new.bytes.length, &arena, &notes));
    notes.functions->arcs[0].has_counter = false;
    CHECK(!tc_flows_add(&(tc_flows){.coverage = &coverage}, notes.functions, (uint64_t[3]){0},
                        &arena));
    tc_text_free(&old.bytes);
    tc_text_free(&new.bytes);
    tc_arena_free(&arena);
}

TEST(damaged_notes_are_refused_or_stay_within_their_blocks)
{
    tc_random random = {1};
    size_t n_refused = 0;
    for (int round = 0; round < 2000; round++) {
        tc_arena arena = {0};
        notes_file file = write_loop("*22B", 1);
        const uint32_t size_bytes = (uint32_t)file.bytes.length;
        const uint32_t place = tc_random_below(&random, size_bytes);
        file.bytes.bytes[place] = (char)tc_random_next(&random);
        tc_flow_notes notes;
        const bool is_read =
            tc_flow_notes_read(file.bytes.bytes, round % 4 ? size_bytes : place, &arena, &notes);
        n_refused += !is_read;
        for (size_t i = 0; is_read && i < notes.n_functions; i++)
            for (size_t j = 0; j < notes.functions[i].n_arcs; j++)
                CHECK(TC_MAX(notes.functions[i].arcs[j].from, notes.functions[i].arcs[j].to) <
                      notes.functions[i].n_blocks);
        tc_text_free(&file.bytes);
        tc_arena_free(&arena);
    }
    CHECK(n_refused > 500);
}

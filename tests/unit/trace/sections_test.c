/* Tests the framing of sections against bytes that are spelt out from docs/trace-format.md. */
#include "engine/trace/inspect.h"
#include "engine/trace/sections.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/sample.h"

/* Section 1 of a failed case "a" with ordinal 5, and of its body, whose codelet is "c". */
#define ENTRY_CASE "\3\20a\0\1\0\0\0\0\5hashhash"
#define BODY_CASE "\3\6c\0\1\0\0\0"
#define ENTRY "\1" ENTRY_CASE
#define BODY "\1" BODY_CASE
#define OPTIONAL_50 "\144"
#define REQUIRED_50 "\145"
#define BYTES(text) (text), sizeof(text) - 1

TEST(a_record_is_read_or_refused_for_the_right_reason)
{
    static const struct {
        const char *what, *bytes;
        size_t size_bytes;
        bool is_read;
        const char *unknown;
        uint64_t number;
    } rows[] = {
        {"the least", BYTES(ENTRY BODY), true, NULL, 0},
        {"optional in the entry", BYTES("\2" ENTRY_CASE OPTIONAL_50 "\1x" BODY), true, NULL, 0},
        {"optional in the body", BYTES(ENTRY "\2" BODY_CASE OPTIONAL_50 "\0"), true, NULL, 0},
        {"required in the entry", BYTES("\2" ENTRY_CASE REQUIRED_50 "\1x" BODY), false,
         "required section", 50},
        {"required in the body", BYTES(ENTRY "\2" BODY_CASE REQUIRED_50 "\0"), false,
         "required section", 50},
        {"required after nonsense", BYTES(ENTRY "\3" BODY_CASE "\13\1\77" REQUIRED_50 "\0"), false,
         "required section", 50},
        {"a new kind in the entry", BYTES("\2" ENTRY_CASE "\11\2\143\1" BODY), false,
         "finding kind", 99},
        {"a new kind in the body", BYTES(ENTRY "\2" BODY_CASE "\11\7\1\143\0\0\1\1\1"), false,
         "finding kind", 99},
        {"a new flag", BYTES(ENTRY "\2" BODY_CASE "\11\7\1\1\100\0\1\1\1"), false, NULL, 0},
        {"nonsense before an optional", BYTES(ENTRY "\3" BODY_CASE "\13\1\77" OPTIONAL_50 "\0"),
         false, NULL, 0},
        {"an empty entry", BYTES("\0" BODY), false, NULL, 0},
        {"an empty body", BYTES(ENTRY "\0"), false, NULL, 0},
        {"tag 0", BYTES(ENTRY "\2\0\0" BODY_CASE), false, NULL, 0},
        {"a repeated tag", BYTES(ENTRY "\2" BODY_CASE BODY_CASE), false, NULL, 0},
        {"falling tags", BYTES(ENTRY "\2" OPTIONAL_50 "\0" BODY_CASE), false, NULL, 0},
        {"tensors in the entry", BYTES("\2" ENTRY_CASE "\13\1\0" BODY), false, NULL, 0},
        {"hashes in the body", BYTES(ENTRY "\2" BODY_CASE "\4\0"), false, NULL, 0},
        {"a section with bytes to spare", BYTES(ENTRY "\2" BODY_CASE "\13\2\0\0"), false, NULL, 0},
        {"a section past the end", BYTES(ENTRY "\2" BODY_CASE OPTIONAL_50 "\2x"), false, NULL, 0},
        {"bytes after the body", BYTES(ENTRY BODY "\0"), false, NULL, 0},
    };
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_record record;
        tc_wire in = tc_wire_over(rows[i].bytes, rows[i].size_bytes);
        const bool is_read = tc_sections_read_record(&in, &arena, &record);
        CHECK_THAT(is_read == rows[i].is_read && !in.unknown == !rows[i].unknown, "%s",
                   rows[i].what);
        if (is_read)
            CHECK(strcmp(record.id, "a") == 0 && strcmp(record.codelet, "c") == 0 &&
                  record.status == TC_FAIL);
        if (in.unknown && rows[i].unknown) {
            CHECK_TEXT(in.unknown, rows[i].unknown);
            CHECK_EQUAL(in.unknown_number, rows[i].number);
        }
    }
    tc_arena_free(&arena);
}

/* Stores a record and reads it back. Both results live in the arena. */
static tc_record round_trip(const tc_record *record, tc_arena *arena, tc_entry_summary *entry)
{
    tc_text stored = {0};
    sample_encode(&stored, record);
    tc_wire in = tc_wire_over(tc_arena_copy(arena, stored.bytes, stored.length), stored.length);
    tc_text_free(&stored);
    tc_wire entry_in = in;
    tc_record read;
    REQUIRE(tc_sections_read_entry(&entry_in, entry) && tc_sections_read_record(&in, arena, &read));
    CHECK_EQUAL(entry->body_bytes, tc_wire_left(&entry_in));
    return read;
}

TEST(a_section_may_have_any_length)
{
    static char value[17000];
    tc_arena arena = {0};
    tc_entry_summary entry;
    sample s;
    sample_make(&s, 0);
    s.params[2].value = value;
    /* These lengths take one, two and three bytes to write. */
    for (size_t length = 0; length < sizeof value; length += length % 16300 < 200 ? 1 : 100) {
        tc_arena_reset(&arena);
        memset(value, 'v', length);
        const tc_record read = round_trip(&s.record, &arena, &entry);
        REQUIRE(strcmp(read.params[2].value, value) == 0 && read.outcome.n_steps == 2);
        REQUIRE(strcmp(tc_entry_param(&entry, "to"), value) == 0);
    }
    tc_arena_free(&arena);
}

TEST(an_entry_holds_the_first_few_indexed_parameters)
{
    const tc_record_param params[] = {
        {"a", "1", false, true}, {"plain", "2", false, false}, {"b", "3", false, true},
        {"c", "", true, true},   {"d", "5", false, true},      {"e", "6", false, true},
    };
    tc_arena arena = {0};
    tc_entry_summary entry;
    const tc_record record = {
        .id = "a", .codelet = "c", .n_params = TC_COUNT(params), .params = params};
    CHECK_EQUAL(round_trip(&record, &arena, &entry).n_params, 6);
    CHECK_TEXT(tc_entry_param(&entry, "a"), "1");
    CHECK_TEXT(tc_entry_param(&entry, "c"), "");
    CHECK_TEXT(tc_entry_param(&entry, "d"), "5");
    CHECK(!tc_entry_param(&entry, "plain") && !tc_entry_param(&entry, "e"));
    tc_arena_free(&arena);
}

TEST(an_entry_tells_failing_kinds_from_noted_ones)
{
    tc_arena arena = {0};
    tc_finding *findings = TC_NEW(&arena, tc_finding, 4);
    REQUIRE(findings);
    findings[0] = (tc_finding){.kind = TC_MISMATCH};
    findings[1] = (tc_finding){.kind = TC_WORKER_RACE, .is_note = true};
    findings[2] = (tc_finding){.kind = TC_BAD_RESULTS};
    findings[3] = (tc_finding){.kind = TC_BAD_RESULTS, .is_note = true};
    tc_entry_summary entry;
    const tc_record record = {.id = "a", .codelet = "c", .n_findings = 4, .findings = findings};
    round_trip(&record, &arena, &entry);
    CHECK_EQUAL(entry.kinds, TC_KIND_BIT(TC_MISMATCH) | TC_KIND_BIT(TC_BAD_RESULTS));
    CHECK_EQUAL(entry.note_kinds, TC_KIND_BIT(TC_WORKER_RACE) | TC_KIND_BIT(TC_BAD_RESULTS));
    CHECK(!entry.has_hashes);
    tc_arena_free(&arena);
}

#define SECTION(tag, is_in_entry, text)                                 \
    {                                                                   \
        (tag), (is_in_entry), sizeof(text) - 1, (const uint8_t *)(text) \
    }

TEST(records_that_differ_in_unknown_sections_are_told_apart)
{
    static const struct {
        size_t n_sections;
        tc_unknown_section sections[3];
    } variants[] = {
        {0, {{0}}},
        {1, {SECTION(50, false, "")}},
        {1, {SECTION(50, false, "x")}},
        {1, {SECTION(50, false, "y")}},
        {1, {SECTION(51, false, "x")}},
        {1, {SECTION(50, true, "x")}},
        {1, {SECTION(50, true, "y")}},
        {1, {SECTION(51, true, "x")}},
        {2, {SECTION(50, false, "x"), SECTION(51, false, "x")}},
        {3, {SECTION(51, true, "x"), SECTION(50, false, "x"), SECTION(51, false, "x")}},
    };
    enum { N_VARIANTS = TC_COUNT(variants) };
    tc_arena arena = {0};
    tc_record records[N_VARIANTS];
    tc_entry_summary entries[N_VARIANTS];
    for (size_t i = 0; i < N_VARIANTS; i++) {
        sample s;
        sample_make(&s, 0);
        s.record.n_unknown_sections = variants[i].n_sections;
        s.record.unknown_sections = variants[i].sections;
        records[i] = round_trip(&s.record, &arena, &entries[i]);
        CHECK_EQUAL(records[i].n_unknown_sections, variants[i].n_sections);
        CHECK(!tc_record_unmatched_section(&s.record, &records[i]));
        for (size_t j = 0; j < i; j++) {
            CHECK(tc_record_unmatched_section(&records[i], &records[j]) != NULL);
            CHECK(entries[i].body_hash != entries[j].body_hash);
        }
    }
    CHECK(!tc_record_unmatched_section(&records[4], &records[9]));
    CHECK(tc_record_unmatched_section(&records[8], &records[2]) == &records[8].unknown_sections[1]);
    tc_arena_free(&arena);
}

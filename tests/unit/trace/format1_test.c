/* Tests the format 1 reader against bytes that are spelt out from docs/trace-format.md. */
#include "engine/trace/format1.h"
#include "tests/unit/test.h"

/* A failed cast from float to half with a mismatch, 70 cycles and ordinal 5, and then its body. */
static const char stored[] = "a\0\1\4\2\0\30\26\106\0\33\5hashhash"
                             "cast\0\1n\0v\0\0\1\1\0m\0\3\1\1\1\40\0\0\0\0";
enum { STORED_BYTES = sizeof stored - 1, FROM_AT = 6, FINDING_KIND_AT = 32 };

TEST(the_types_of_a_cast_become_indexed_parameters)
{
    tc_entry_summary entry;
    tc_wire in = tc_wire_over(stored, STORED_BYTES);
    REQUIRE(tc_format1_read_entry(&in, &entry));
    CHECK_TEXT(tc_entry_param(&entry, "from"), "float");
    CHECK_TEXT(tc_entry_param(&entry, "to"), "half");
    CHECK(entry.kinds == TC_KIND_BIT(TC_MISMATCH) && entry.ordinal == 5);

    char other[STORED_BYTES];
    memcpy(other, stored, sizeof other);
    other[FROM_AT] = 1; /* -1 */
    in = tc_wire_over(other, sizeof other);
    CHECK(tc_format1_read_entry(&in, &entry) && !tc_entry_param(&entry, "from"));
    other[FROM_AT] = 2 * TC_TYPE_COUNT;
    in = tc_wire_over(other, sizeof other);
    CHECK(!tc_format1_read_entry(&in, &entry));
}

TEST(a_record_is_read_whole_or_counts_as_damaged)
{
    tc_arena arena = {0};
    tc_record record;
    tc_wire in = tc_wire_over(stored, STORED_BYTES);
    REQUIRE(tc_format1_read_record(&in, &arena, &record));
    CHECK(record.status == TC_FAIL && record.outcome.has_cycles && record.outcome.cycles == 70);
    CHECK_TEXT(record.params[0].value, "v");
    CHECK(record.n_findings == 1 && record.findings[0].count == 3 && record.max_tile_bytes == 32);

    for (size_t length = 0; length <= sizeof stored; length++) {
        in = tc_wire_over(stored, length);
        CHECK_EQUAL(tc_format1_read_record(&in, &arena, &record), length == STORED_BYTES);
    }
    char other[STORED_BYTES];
    memcpy(other, stored, sizeof other);
    other[FINDING_KIND_AT] = 99;
    in = tc_wire_over(other, sizeof other);
    CHECK(!tc_format1_read_record(&in, &arena, &record) && !in.unknown);
    tc_arena_free(&arena);
}

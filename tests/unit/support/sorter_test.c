#include "engine/support/sorter.h"
#include "tests/unit/test.h"

#include <stdlib.h>
#include <string.h>

enum { N_KEYS = 1009, N_RECORDS = 5 * N_KEYS };

/* Each key comes five times, scattered, with its place in the input as its payload. */
static void check_sorts(size_t budget_bytes)
{
    tc_error err;
    tc_sorter *sorter = tc_sorter_new(budget_bytes, &err);
    REQUIRE(sorter);
    char key[16];
    for (uint32_t i = 0; i < N_RECORDS; i++) {
        snprintf(key, sizeof key, "%04u", i * 37 % N_KEYS);
        REQUIRE(tc_sorter_add(sorter, key, &i, sizeof i, &err));
    }
    tc_sorted record;
    for (uint32_t i = 0; i < N_RECORDS; i++) {
        REQUIRE(tc_sorter_next(sorter, &record, &err) && record.key);
        uint32_t place;
        REQUIRE(record.size_bytes == sizeof place);
        memcpy(&place, record.payload, sizeof place);
        snprintf(key, sizeof key, "%04u", i / 5);
        REQUIRE(strcmp(record.key, key) == 0);
        REQUIRE(place * 37 % N_KEYS == i / 5 && place / N_KEYS == i % 5);
    }
    CHECK(tc_sorter_next(sorter, &record, &err) && !record.key);
    CHECK(tc_sorter_next(sorter, &record, &err) && !record.key);
    tc_sorter_free(sorter);
}

TEST(sorts_stably_whatever_the_budget)
{
    check_sorts(TC_SORTER_BYTES);
    check_sorts(100000);
    check_sorts(1000);
}

TEST(nothing_sorts_to_nothing)
{
    tc_error err;
    tc_sorted record;
    tc_sorter *sorter = tc_sorter_new(1, &err);
    CHECK(tc_sorter_next(sorter, &record, &err) && !record.key);
    tc_sorter_free(sorter);
}

TEST(a_record_may_exceed_the_budget)
{
    static char large[200000];
    large[sizeof large - 1] = 'z';
    tc_error err;
    tc_sorted record;
    tc_sorter *sorter = tc_sorter_new(64, &err);
    REQUIRE(tc_sorter_add(sorter, "b", large, sizeof large, &err));
    REQUIRE(tc_sorter_add(sorter, "", NULL, 0, &err));
    REQUIRE(tc_sorter_next(sorter, &record, &err));
    CHECK_TEXT(record.key, "");
    REQUIRE(tc_sorter_next(sorter, &record, &err) && record.size_bytes == sizeof large);
    CHECK(memcmp(record.payload, large, sizeof large) == 0);
    tc_sorter_free(sorter);
}

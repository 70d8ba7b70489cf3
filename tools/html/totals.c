/* Tests are counted apart until their names fill a small part of the page. */
#include "tools/html/totals.h"

#include "tools/html/part.h"
#include "tools/wording/case_id.h"

enum { EARLY_CASES = 8 };
enum { COUNTS_BYTES = 50 }; /* the most that a test's counts add to its name */

struct tc_counted_test {
    const char *name;
    tc_status_counts counts;
    tc_counted_test *next;
};

static tc_status_counts *counts_of_test(tc_page_totals *totals, const char *id)
{
    const tc_map_key key = {NULL, id, tc_id_test_length(id)};
    tc_counted_test *test = tc_map_get(&totals->tests_by_name, key);
    if (test)
        return &test->counts;
    if (totals->test_bytes + key.size_bytes + COUNTS_BYTES > TC_SMALL_PART_BYTES)
        return &totals->other_tests;
    void **place = tc_map_place(&totals->tests_by_name, key, totals->arena);
    test = TC_NEW(totals->arena, tc_counted_test, 1);
    if (!place || !test)
        return &totals->other_tests;
    *test = (tc_counted_test){tc_arena_string(totals->arena, id, key.size_bytes),
                              .next = totals->tests};
    *place = totals->tests = test;
    totals->test_bytes += key.size_bytes + COUNTS_BYTES;
    return &test->counts;
}

tc_page_share tc_page_totals_add(tc_page_totals *totals, const tc_page_case *c)
{
    totals->all.of[c->status]++;
    totals->n_noted += c->has_notes;
    const uint64_t n_before = counts_of_test(totals, c->id)->of[c->status]++;
    const bool opens_cell = c->cell != TC_NO_CELL && totals->cells[c->cell].of[c->status]++ == 0;
    if (n_before == 0 || opens_cell)
        return c->is_bad ? TC_SHARE_FIRST_BAD : TC_SHARE_FIRST_GOOD;
    return c->is_bad ? TC_SHARE_BAD : n_before < EARLY_CASES ? TC_SHARE_EARLY_GOOD : TC_SHARE_GOOD;
}

/* Ends an array that the caller has opened. */
static void close_with_counts(tc_json *json, const tc_page_totals *totals,
                              const tc_status_counts *it)
{
    for (size_t i = 0; i < totals->n_statuses; i++)
        tc_json_unsigned(json, NULL, it->of[i]);
    tc_json_close(json);
}

static void put_casts(tc_json *json, const tc_page_totals *totals)
{
    tc_json_open_array(json, "types");
    for (size_t i = 0; i < TC_TYPE_COUNT; i++)
        tc_json_string(json, NULL, tc_types[i].name);
    tc_json_close(json);
    tc_json_open_array(json, "cells");
    for (size_t i = 0; i < TC_COUNT(totals->cells); i++) {
        tc_json_open_array(json, NULL);
        tc_json_unsigned(
            json, NULL,
            tc_cast_is_defined((tc_type)(i / TC_TYPE_COUNT), (tc_type)(i % TC_TYPE_COUNT)));
        close_with_counts(json, totals, &totals->cells[i]);
    }
    tc_json_close(json);
}

static void put_test(tc_json *json, const tc_page_totals *totals, const char *name,
                     const tc_status_counts *counts)
{
    tc_json_open_array(json, NULL);
    tc_json_string(json, NULL, name);
    close_with_counts(json, totals, counts);
}

void tc_page_totals_put(tc_json *json, const tc_page_totals *totals)
{
    tc_json_open_array(json, "statuses");
    for (size_t i = 0; i < totals->n_statuses; i++)
        tc_json_string(json, NULL, totals->statuses[i]);
    tc_json_close(json);
    tc_json_open_array(json, "counts");
    close_with_counts(json, totals, &totals->all);
    tc_json_unsigned(json, "n_noted", totals->n_noted);
    put_casts(json, totals);
    tc_json_open_array(json, "tests");
    for (const tc_counted_test *it = totals->tests; it; it = it->next)
        put_test(json, totals, it->name, &it->counts);
    if (memcmp(&totals->other_tests, &(tc_status_counts){{0}}, sizeof(tc_status_counts)) != 0)
        put_test(json, totals, "", &totals->other_tests);
    tc_json_close(json);
}

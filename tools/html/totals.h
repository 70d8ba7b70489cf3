/* Counts all of a page's cases by status: in all, for each test and for each pair of cast types. */
#ifndef TC_HTML_TOTALS_H
#define TC_HTML_TOTALS_H

#include "engine/support/json.h"
#include "engine/support/map.h"
#include "tools/html/listed_case.h"

typedef struct {
    uint64_t of[TC_PAGE_STATUSES_MAX];
} tc_status_counts;

typedef struct tc_counted_test tc_counted_test;

/* Set the first three, and zero the rest. Failure shows in the arena. */
typedef struct {
    const char *const *statuses;
    size_t n_statuses;
    tc_arena *arena;

    tc_status_counts all, cells[TC_TYPE_COUNT * TC_TYPE_COUNT], other_tests;
    uint64_t n_noted;
    tc_map tests_by_name;
    tc_counted_test *tests;
    size_t test_bytes;
} tc_page_totals;

tc_page_share tc_page_totals_add(tc_page_totals *totals, const tc_page_case *c);
/* Adds several keys to an open object. */
void tc_page_totals_put(tc_json *json, const tc_page_totals *totals);

#endif

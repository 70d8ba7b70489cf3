/* Gathers the page of `diff --html` during the comparison, and writes it. */
#ifndef TC_DIFF_PAGE_H
#define TC_DIFF_PAGE_H

#include "tools/diff/summary.h"
#include "tools/html/page.h"

typedef struct {
    const tc_diff_summary *summary;
    tc_page *page;
    tc_arena arena;
    tc_text text;
    uint64_t n_cases;
} tc_diff_page;

bool tc_diff_page_start(tc_diff_page *page, const tc_diff_summary *summary, tc_error *err);
/* Once the summary has the case. */
bool tc_diff_page_add(tc_diff_page *page, const tc_case_diff *diff, tc_error *err);
/* Once the summary is finished. */
bool tc_diff_page_write(tc_diff_page *page, FILE *out, tc_error *err);
void tc_diff_page_free(tc_diff_page *page); /* a zeroed one too */

#endif

/* Gathers a page's data while cases stream past, and writes the page. Every case is counted. The
 * list of cases gets the page's 10 MB first, and pictures take what is left. */
#ifndef TC_HTML_PAGE_H
#define TC_HTML_PAGE_H

#include "tools/html/detail_queue.h"
#include "tools/html/side.h"

typedef struct tc_page tc_page;

/* `b` is NULL unless it is a diff. NULL: out of memory */
tc_page *tc_page_new(const char *const *statuses, size_t n_statuses, const tc_run *a,
                     const tc_run *b);
void tc_page_free(tc_page *page);
const tc_page_side *tc_page_sides(const tc_page *page); /* one for each run */

/* Returns whether there is room to list the case, in *share. */
bool tc_page_count_case(tc_page *page, const tc_page_case *c, tc_page_share *share);
/* `spot` is NULL if there is nothing to draw. */
void tc_page_list_case(tc_page *page, const tc_page_case *c, tc_page_share share,
                       const tc_page_spot *spot);

/* Cases that failed, or changed, alike. */
typedef struct {
    size_t number, status;
    const char *title;
    const char *shared; /* what they have in common */
    uint64_t n_cases;
    size_t n_examples;
    const char *const *example_ids; /* the smallest first */
    tc_page_spot spot;              /* of that one */
} tc_page_group;

void tc_page_add_group(tc_page *page, const tc_page_group *group); /* in the order to show them */
/* Takes one JSON object for a source's coverage, and returns whether it fits. */
bool tc_page_add_source(tc_page *page, const tc_text *source, bool has_text);
/* Adds to the table of how the run was made. `b` is read only in a diff. */
void tc_page_add_manifest_line(tc_page *page, const char *key, const char *a, const char *b);
void tc_page_add_remark(tc_page *page, const char *fmt, ...) TC_PRINTF(2, 3);

bool tc_page_write(tc_page *page, tc_page_drawer drawer, FILE *out, tc_error *err);

#endif

/* Gathers a page's data while cases stream past, and writes the page. Every case is counted. Lists
 * and pictures are taken until their shares of 10 MB are spent; failures, and the
 * first case of each test and of each cast, have shares of their own. */
#ifndef TC_HTML_PAGE_H
#define TC_HTML_PAGE_H

#include "engine/trace/run.h"

enum { TC_PAGE_STATUSES_MAX = 5 };

typedef struct tc_page tc_page;

/* NULL: out of memory */
tc_page *tc_page_new(const char *const *statuses, size_t n_statuses, size_t n_groups_shown);
void tc_page_free(tc_page *page);

typedef struct {
    const char *id;
    size_t status;
    bool is_bad;
    const char *kinds;      /* names, separated by ", " */
    int cast_from, cast_to; /* -1: no cast */
} tc_page_case;

typedef enum {
    TC_SHARE_EXAMPLES, /* of groups */
    TC_SHARE_FIRST_BAD,
    TC_SHARE_BAD,
    TC_SHARE_FIRST_GOOD,
    TC_SHARE_GOOD,
    TC_SHARE_COUNT,
} tc_page_share;

/* Counts and perhaps lists the case. Returns whether there is room for its detail, in *share. */
bool tc_page_add_case(tc_page *page, const tc_page_case *c, tc_page_share *share);
/* Takes one JSON object, if it fits. */
void tc_page_add_detail(tc_page *page, tc_page_share share, const tc_text *detail);

/* Cases that failed, or changed, alike. */
typedef struct {
    const char *title;
    const char *shared; /* what they have in common */
    uint64_t n_cases;
    const char *example_id;
} tc_page_group;

/* In the order to show them. Returns whether there is room for the example's detail. */
bool tc_page_add_group(tc_page *page, const tc_page_group *group);
/* Takes one JSON object for a source's coverage, and returns whether it fits. */
bool tc_page_add_source(tc_page *page, const tc_text *source, bool has_text);
/* Adds to the table of how the run was made. `b` is read only in a diff. */
void tc_page_add_manifest_line(tc_page *page, const char *key, const char *a, const char *b);
void tc_page_add_remark(tc_page *page, const char *fmt, ...) TC_PRINTF(2, 3);
/* Remarks on when a run started, and on one that is unfinished or external. */
void tc_page_add_state(tc_page *page, const tc_run *run);

typedef struct {
    const char *kind; /* "run" or "diff" */
    const char *title;
    const char *command; /* followed by an id, shows a case that the page has no room for */
} tc_page_heading;

bool tc_page_write(tc_page *page, const tc_page_heading *heading, FILE *out, tc_error *err);

#endif

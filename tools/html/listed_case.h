/* What the page's totals and its list know of a case, and which cases get its room first. */
#ifndef TC_HTML_LISTED_CASE_H
#define TC_HTML_LISTED_CASE_H

#include "engine/trace/record.h"

enum { TC_PAGE_STATUSES_MAX = 5, TC_NO_CELL = -1, TC_NO_GROUP = -1 };

/* Where a case's records are stored, and what its reader makes of `section`. */
typedef struct {
    uint64_t positions[2]; /* a diff has two */
    uint32_t section;
} tc_page_spot;

typedef struct {
    const char *id;
    uint64_t order; /* in the list, among cases of one status */
    size_t status;
    bool is_bad, has_notes;
    int cell; /* in the grid of casts, row by row */

    /* Only a case that is listed needs these. */
    const char *kinds;      /* names, separated by ", " */
    int64_t group;          /* the number of its tc_group */
    const tc_record *noted; /* whose notes to list, or NULL */
} tc_page_case;

/* A first case is the first with its status in its test, or in its cell. An early one is
 * among the first few of its test, so that a large test does not crowd out the small ones. */
typedef enum {
    TC_SHARE_EXAMPLES, /* of groups */
    TC_SHARE_FIRST_BAD,
    TC_SHARE_BAD,
    TC_SHARE_FIRST_GOOD,
    TC_SHARE_EARLY_GOOD,
    TC_SHARE_GOOD,
    TC_SHARE_COUNT,
} tc_page_share;

#endif

/* What a comparison of two runs is asked for, and what it says of each case. */
#ifndef TC_DIFF_REQUEST_H
#define TC_DIFF_REQUEST_H

#include "engine/diff/change.h"
#include "engine/support/pattern.h"
#include "engine/support/relay.h"
#include "engine/trace/run.h"

typedef enum {
    TC_DIFF_SAME,
    TC_DIFF_CHANGED,
    TC_DIFF_ADDED,   /* only in B */
    TC_DIFF_REMOVED, /* only in A */
    TC_DIFF_NOT_RUN, /* only in one, and the other is unfinished */
    TC_DIFF_STATUS_COUNT,
} tc_diff_status;

/* Valid during the visit. */
typedef struct {
    tc_diff_status status;
    const char *id;
    const char *old_id;     /* its id in A, if it was renamed; else NULL */
    const tc_record *a, *b; /* NULL for a side that lacks it; both, if there was no need to read */
    const tc_changes *changes;       /* never NULL; a case that is the same may have minor ones */
    uint64_t position_a, position_b; /* to read the records again */
} tc_case_diff;

enum { TC_CYCLE_THRESHOLD = 10, TC_CYCLE_THRESHOLD_MAX = 1000000 }; /* percent */

typedef bool (*tc_diff_visit)(const tc_case_diff *diff, void *context, tc_error *err);

typedef struct {
    size_t n_patterns;
    tc_pattern *patterns;   /* `is_exact` is worked out here */
    uint32_t ignored;       /* a set of TC_CHANGE_BIT */
    double cycle_threshold; /* percent */
    /* Each thread visits a stretch of cases with its own context, which must gather what it finds
     * until `deliver`. That is called by one thread at a time, in the order of the cases. With one
     * context, visits come in order too, and it may be NULL. */
    size_t n_contexts;
    void *contexts[TC_RELAY_THREADS_MAX];
    tc_diff_visit visit;
    bool (*deliver)(void *context, tc_error *err);
    bool (*is_full)(const void *context); /* then it is delivered early; may be NULL */
} tc_diff_request;

#endif

/* Sets each case of a run beside its verdict in an earlier run, the baseline. A failure counts as
 * fixed only if this run would have shown it, and as still failing only if it is of the same kind.
 * Call tc_baseline_start, tc_baseline_compare for each case, and then tc_baseline_summarise. */
#ifndef TC_REPORT_BASELINE_H
#define TC_REPORT_BASELINE_H

#include "engine/batch/ordinals.h"
#include "engine/trace/run.h"

enum { TC_BASELINE_NAMED = 5 };
/* The sections of the failures, in order. Without a baseline, every failure is new. */
typedef enum { TC_FAILURE_NEW, TC_FAILURE_CHANGED, TC_FAILURE_STILL } tc_failure_history;

typedef struct {
    uint64_t n_cases;
    const char *lines[TC_BASELINE_NAMED]; /* of the first few */
} tc_named_cases;

/* Set `run`, and zero the rest. */
typedef struct {
    tc_run *run, *later;
    tc_text failures;   /* sorted by the hashes of their ids */
    tc_ordinals passes; /* hashes of ids */

    /* How the later run differs. */
    bool sets_differ, sets_differ_in_judging, lacks_strict, lacks_golden, has_longer_timeout,
        has_other_executor;

    uint64_t n_failures[TC_FAILURE_STILL + 1];
    uint64_t n_not_run_before; /* of the new failures */
    tc_named_cases fixed, incomparable;
    tc_arena arena, scratch;
} tc_baseline;

bool tc_baseline_start(tc_baseline *baseline, tc_run *later, tc_error *err);
/* Counts a case of the later run. `history` is set if the case failed. */
bool tc_baseline_compare(tc_baseline *baseline, const tc_entry_summary *entry,
                         tc_failure_history *history, tc_error *err);
/* The kinds of finding with which the case failed in the baseline, or 0. */
uint32_t tc_baseline_kinds(const tc_baseline *baseline, const char *id);
void tc_baseline_summarise(tc_text *out, const tc_baseline *baseline);
void tc_baseline_free(tc_baseline *baseline); /* it leaves both runs open */

#endif

/* Counts a run's verdicts, notes and casts, and groups its failures. */
#ifndef TC_REPORT_TALLY_H
#define TC_REPORT_TALLY_H

#include "tools/report/groups.h"
#include "tools/report/notes.h"

enum { TC_FIXED_NAMED = 5 };
/* A failure group's section. Without a baseline, every failure is new. */
enum { TC_FAILURE_NEW, TC_FAILURE_STILL };

typedef struct {
    /* Set these, and zero the rest. */
    tc_run *run, *baseline;  /* the baseline may be NULL */
    uint32_t accepted_kinds; /* findings that have since been accepted, and fail nothing */

    uint64_t n_by_status[TC_SKIP + 1];
    uint64_t n_casts[TC_TYPE_COUNT][TC_TYPE_COUNT][TC_SKIP + 1]; /* by from, to and status */
    tc_groups failures;
    tc_notes notes;

    uint64_t n_baseline_failures, n_still_failing, n_fixed;
    uint64_t n_not_run_before; /* of the new failures */
    const char *fixed[TC_FIXED_NAMED];
    tc_arena arena;
} tc_tally;

/* The groups come out sorted and ready to describe. Free the tally after a failure too. */
bool tc_tally_count(tc_tally *tally, tc_error *err);
void tc_tally_free(tc_tally *tally);

#endif

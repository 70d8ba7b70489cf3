/* Counts a run's verdicts, notes and casts, and groups its failures. */
#ifndef TC_REPORT_TALLY_H
#define TC_REPORT_TALLY_H

#include "tools/report/groups.h"

enum { TC_NOTES_KEPT = 12, TC_FIXED_NAMED = 5 };
/* A failure group's section. Without a baseline, every failure is new. */
enum { TC_FAILURE_NEW, TC_FAILURE_STILL };

typedef struct {
    const char *message, *id;
    uint64_t n_cases;
} tc_tallied_note;

typedef struct {
    /* Set these, and zero the rest. */
    tc_run *run, *baseline;  /* the baseline may be NULL */
    uint32_t accepted_kinds; /* findings that have since been accepted, and fail nothing */

    uint64_t n_by_status[TC_SKIP + 1];
    uint64_t n_noted_by_kind[TC_KIND_COUNT];
    uint64_t n_casts[TC_TYPE_COUNT][TC_TYPE_COUNT][TC_SKIP + 1]; /* by from, to and status */
    tc_groups failures;

    size_t n_notes;
    tc_tallied_note notes[TC_NOTES_KEPT];
    bool has_more_notes;
    bool notes_are_sampled; /* so their counts are too low */

    uint64_t n_baseline_failures, n_still_failing, n_fixed;
    uint64_t n_not_run_before; /* of the new failures */
    const char *fixed[TC_FIXED_NAMED];
    tc_arena arena;
} tc_tally;

/* The groups come out sorted and ready to describe. Free the tally after a failure too. */
bool tc_tally_count(tc_tally *tally, tc_error *err);
void tc_tally_free(tc_tally *tally);

#endif

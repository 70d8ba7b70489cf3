/* Counts a run's verdicts, notes and casts, and groups its failures. */
#ifndef TC_REPORT_TALLY_H
#define TC_REPORT_TALLY_H

#include "tools/report/baseline.h"
#include "tools/report/groups.h"
#include "tools/report/notes.h"

typedef struct {
    /* Set these, and zero the rest. */
    tc_run *run;
    tc_baseline baseline;    /* its run, which may be NULL */
    uint32_t accepted_kinds; /* findings that have since been accepted, and fail nothing */
    bool names_command;      /* the summary does, as its reader has not just typed it */

    uint64_t n_by_status[TC_SKIP + 1];
    uint64_t n_casts[TC_TYPE_COUNT][TC_TYPE_COUNT][TC_SKIP + 1]; /* by from, to and status */
    tc_groups failures;
    tc_notes notes;
    tc_arena arena;
} tc_tally;

/* The groups come out sorted and ready to describe. Free the tally after a failure too. */
bool tc_tally_count(tc_tally *tally, tc_error *err);
/* The group of a failed case, in a tally without a baseline. */
const tc_group *tc_tally_group_of(const tc_tally *tally, const tc_entry_summary *entry,
                                  const tc_record *record);
void tc_tally_free(tc_tally *tally);

#endif

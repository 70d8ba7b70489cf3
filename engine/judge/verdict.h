/* From a case's findings to its status: limits, the golden line, `allow` and negative tests. */
#ifndef TC_JUDGE_VERDICT_H
#define TC_JUDGE_VERDICT_H

#include "engine/codelet/codelet.h"
#include "engine/judge/gaps.h"
#include "engine/trace/record.h"

/* `line` comes with the hashes that the case gave, which is what a line mostly holds. */
typedef bool (*tc_golden_finder)(void *context, const tc_case *c, tc_case_hashes *line,
                                 bool *is_found, tc_error *err);

typedef struct {
    bool is_judged;             /* false: the golden judge is off for this run */
    const tc_case_hashes *line; /* NULL: the file has none for the case */
    bool is_of_release_1_1;     /* that release's rules still give the line */
    tc_golden_finder find;      /* if set, the judge gets `line` from it when the case has run */
    void *context;
} tc_golden_view;

/* Whether the case has its line's inputs, but other results or guards. */
bool tc_golden_results_moved(tc_golden_view golden, const tc_case_hashes *actual);

typedef struct {
    int64_t n_regions;
    uint32_t fullest_tile; /* by its data */
    bool has_checked_values, reference_has_failed;
    tc_gaps gaps;
} tc_case_totals;

/* Reads the record's totals and hashes, and gives it the findings and a status. */
void tc_verdict_give(const tc_case *c, tc_case_totals totals, tc_golden_view golden,
                     tc_findings *findings, tc_record *record);

#endif

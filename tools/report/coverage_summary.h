/* Names the lines and branches that no case of a run has reached. */
#ifndef TC_REPORT_COVERAGE_SUMMARY_H
#define TC_REPORT_COVERAGE_SUMMARY_H

#include "tools/report/coverage.h"

/* "41 of 45 lines and 13 of 16 ways out of branches" */
void tc_coverage_totals_text(tc_text *out, const tc_coverage_totals *totals);
/* Appends whole lines, or nothing if the run has no coverage. */
bool tc_coverage_summarise(tc_text *out, tc_run *run, tc_error *err);

#endif

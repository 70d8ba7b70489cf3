/* Gives the page a run's sources, with what was counted on each line. */
#ifndef TC_REPORT_COVERAGE_PAGE_H
#define TC_REPORT_COVERAGE_PAGE_H

#include "tools/html/page.h"

/* Does nothing if the run has no coverage. */
bool tc_page_add_coverage(tc_page *page, tc_run *run, tc_error *err);

#endif

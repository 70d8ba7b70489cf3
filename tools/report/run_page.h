/* Writes the page of `report --html`. */
#ifndef TC_REPORT_RUN_PAGE_H
#define TC_REPORT_RUN_PAGE_H

#include "engine/trace/run.h"

bool tc_run_page_write(tc_run *run, FILE *out, tc_error *err);

#endif

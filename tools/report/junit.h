/* Writes the report of `--junit`, with a testsuite for each suite and a testcase for each case. */
#ifndef TC_REPORT_JUNIT_H
#define TC_REPORT_JUNIT_H

#include "engine/trace/run.h"

/* In a larger run, a test's passes become one testcase, so that CI servers accept the file. */
enum { TC_JUNIT_UNFOLDED_MAX = 100000 };

bool tc_junit_write(tc_run *run, FILE *out, tc_error *err);

#endif

/* Checks and writes the report files that `report`, `run` and `merge` are asked for. */
#ifndef TC_REPORT_REPORTS_H
#define TC_REPORT_REPORTS_H

#include "engine/trace/run.h"
#include "tools/cli/command.h"

extern const tc_option tc_report_options[];
#define TC_COVERAGE_OPTION                                                                       \
    "--coverage"                        /* on a command that runs cases, it has them counted too \
                                         */
#define TC_PERFETTO_OPTION "--perfetto" /* of `report` alone */

/* Whether each file that the arguments name could be written: better learnt before a night's run
 * than after it. */
bool tc_reports_check(const tc_args *args, tc_error *err);
/* The same once there is a run, whose inputs none of them may be. */
bool tc_reports_check_against(const tc_args *args, const tc_run *run, tc_error *err);
/* Checks them so, and writes each atomically. */
bool tc_reports_write(const tc_args *args, tc_run *run, tc_error *err);

/* Runs a command that writes reports, and returns its status. If it fails and leaves an earlier
 * report where it was to write, that is removed, so that it cannot pass for the new one. */
int tc_reports_replace_or_remove(const tc_args *args, int (*command)(const tc_args *args));

#endif

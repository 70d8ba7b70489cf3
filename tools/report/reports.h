/* Checks and writes the report files that `report`, `run` and `merge` are asked for. */
#ifndef TC_REPORT_REPORTS_H
#define TC_REPORT_REPORTS_H

#include "engine/trace/run.h"
#include "tools/cli/command.h"

extern const tc_option tc_report_options[];

/* Whether each file that the arguments name could be written: better learnt before a night's run
 * than after it. */
bool tc_reports_check(const tc_args *args, tc_error *err);
/* Writes them, each atomically. */
bool tc_reports_write(const tc_args *args, tc_run *run, tc_error *err);

/* Runs a command that writes reports, and returns its status. If it fails and leaves an earlier
 * report where it was to write, that is removed, so that it cannot pass for the new one. */
int tc_reports_replace_or_remove(const tc_args *args, int (*command)(const tc_args *args));

#endif

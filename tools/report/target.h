/* Decides which files a report may replace. A forgotten file name makes the next word, often a
 * spec, the report's, so the answer is no unless the file is known to be no input. */
#ifndef TC_REPORT_TARGET_H
#define TC_REPORT_TARGET_H

#include "engine/support/file.h"
#include "engine/trace/run.h"

/* Whether a report may be written there. Makes its folder, if need be. */
bool tc_target_check(const char *path, tc_error *err);
/* Refuses a path that is a file which the run read, whatever it is called or holds. */
bool tc_target_check_against(const char *path, const tc_run *run, tc_error *err);
/* Whether the file holds a report that tilecheck wrote. */
bool tc_target_is_report(const char *path);

#endif

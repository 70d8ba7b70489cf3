/* Writes the report of `--json`, a line for each case. docs/reports.md lists the keys. */
#ifndef TC_REPORT_JSON_LINES_H
#define TC_REPORT_JSON_LINES_H

#include "engine/trace/run.h"

bool tc_json_lines_write(tc_run *run, FILE *out, tc_error *err);

#endif

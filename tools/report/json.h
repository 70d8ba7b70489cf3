/* `--json`: a line for each case. docs/reports.md lists the keys. */
#ifndef TC_REPORT_JSON_H
#define TC_REPORT_JSON_H

#include "engine/trace/run.h"

bool tc_json_write(tc_run *run, FILE *out, tc_error *err);

/* These append `,"key":value`, or nothing for NULL or a negative number. */
void tc_json_put_string(tc_text *out, const char *key, const char *value);
void tc_json_put_if_known(tc_text *out, const char *key, int64_t number);

#endif

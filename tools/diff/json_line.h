/* Writes the line that `diff --json` has for each case. docs/diff.md lists the keys. */
#ifndef TC_DIFF_JSON_LINE_H
#define TC_DIFF_JSON_LINE_H

#include "engine/diff/diff.h"

void tc_diff_json_line(tc_text *out, const tc_case_diff *diff);

#endif

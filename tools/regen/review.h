/* Says in values what the changed golden lines stand for, grouped by cause. */
#ifndef TC_REGEN_REVIEW_H
#define TC_REGEN_REVIEW_H

#include "tools/regen/old_values.h"

/* `values` must have been searched for. `program` is tilecheck's name in commands. */
bool tc_review(const tc_old_values *values, tc_run *run, const char *program, tc_text *report,
               tc_error *err);

#endif

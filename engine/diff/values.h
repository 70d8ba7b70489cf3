/* Compares the values that one tensor has in two records. */
#ifndef TC_DIFF_VALUES_H
#define TC_DIFF_VALUES_H

#include "engine/diff/change.h"

/* Compares the initial values for TC_CHANGE_INPUTS, and otherwise the last. Returns whether they
 * differ. */
bool tc_compare_values(tc_changes *changes, tc_change_kind kind, const tc_record_tensor *a,
                       const tc_record_tensor *b);

#endif

/* Compares the guard bytes around one tensor in two records. */
#ifndef TC_DIFF_GUARDS_H
#define TC_DIFF_GUARDS_H

#include "engine/diff/change.h"

/* Returns whether they differ. */
bool tc_compare_guards(tc_changes *changes, const tc_record_tensor *a, const tc_record_tensor *b);

#endif

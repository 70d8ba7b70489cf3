/* Compares one case's records from two runs. What depends on the compiler, or only says how the
 * case was computed, is no difference: load and store counts, source lines, the names of kernels
 * and steps, the wording of findings, and where on its tile a tensor lies. */
#ifndef TC_DIFF_COMPARE_H
#define TC_DIFF_COMPARE_H

#include "engine/diff/change.h"

/* Adds to `changes`, which then points into both records. A change in cycles of less than
 * `cycle_threshold` percent is minor. */
void tc_compare_records(const tc_record *a, const tc_record *b, double cycle_threshold,
                        tc_changes *changes);

#endif

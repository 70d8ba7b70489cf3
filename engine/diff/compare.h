/* Compares one case's records from two runs. What depends on the compiler, or only says how the
 * case was computed, is no difference: load and store counts, source lines, the names of kernels
 * and steps, the wording of findings, and where on its tile a tensor lies. */
#ifndef TC_DIFF_COMPARE_H
#define TC_DIFF_COMPARE_H

#include "engine/diff/change.h"
#include "engine/diff/phrase.h"

/* Adds to `changes`, which then points into both records. A change in cycles of less than
 * `cycle_threshold` percent is minor. */
void tc_compare_records(const tc_record *a, const tc_record *b, double cycle_threshold,
                        tc_changes *changes);

/* Its parts. Those that return a bool say whether they found a difference. */
typedef struct {
    const tc_record *a, *b;
    tc_changes *changes;
} tc_comparison;

/* The initial values for TC_CHANGE_INPUTS, else the last. */
bool tc_compare_values(const tc_comparison *c, tc_change_kind kind, const tc_record_tensor *a,
                       const tc_record_tensor *b);
bool tc_compare_guards(const tc_comparison *c, const tc_record_tensor *a,
                       const tc_record_tensor *b);
void tc_compare_steps(const tc_comparison *c);

#endif

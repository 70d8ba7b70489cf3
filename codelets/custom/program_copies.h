/* The copies of a program's `copy` step. A copy that cannot be made is a finding, not an error, and
 * stops the program at its step. */
#ifndef TC_CUSTOM_PROGRAM_COPIES_H
#define TC_CUSTOM_PROGRAM_COPIES_H

#include "codelets/custom/walk.h"

enum { TC_COPY_KEY_COUNT = 3 };
extern const tc_param tc_copy_keys[TC_COPY_KEY_COUNT];

/* Adds what one item makes to the program's last step, which is NULL while the walk is counting. */
bool tc_program_copies_add(tc_walk *walk, const tc_node *item, tc_step *step);
/* Once that step has all its copies, checks that the order in which they are made cannot matter. */
bool tc_program_copies_finish(tc_walk *walk, tc_step *step);

#endif

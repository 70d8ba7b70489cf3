/* Compares the assembly that two records ran. Instructions are compared by their text, so moving a
 * line or renaming a file is no difference. */
#ifndef TC_DIFF_ASSEMBLY_H
#define TC_DIFF_ASSEMBLY_H

#include "engine/diff/change.h"

/* Adds where the two first part, which is always minor, and the lines whose cycles changed, which
 * are minor if `are_cycles_minor`. */
void tc_compare_assembly(tc_changes *changes, bool are_cycles_minor);

#endif

/* Finds the two runs that `diff` compares, and makes any that stands for a revision. */
#ifndef TC_DIFF_SIDES_H
#define TC_DIFF_SIDES_H

#include "tools/cli/command.h"

/* Prints any error, and returns an exit status. */
int tc_diff_find_sides(const tc_args *args, const char *folders[2]);

#endif

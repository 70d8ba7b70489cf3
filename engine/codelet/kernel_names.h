/* A user's kernel that has the name of a built-in one. */
#ifndef TC_CODELET_KERNEL_NAMES_H
#define TC_CODELET_KERNEL_NAMES_H

#include "engine/codelet/codelet.h"

/* Gives a note if `entry` is one of `names`, the family's functions, but is not `replaced`, whose
 * place it takes. That is no error, as a user's function may have any name. NULL ends `names`. */
void tc_kernel_names_note_other(const tc_case *c, tc_program *program, const char *replaced,
                                const char *const *names);

#endif

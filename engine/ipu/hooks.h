/* What kernels call while they run. Built-in kernels are linked to tc_load4 and its kin; a user's
 * library reaches the same checks through the hook table. Outside a run they check nothing. */
#ifndef TC_IPU_HOOKS_H
#define TC_IPU_HOOKS_H

#include <tilecheck/hook_table.h>

extern const tc_hook_table tc_hooks;

#endif

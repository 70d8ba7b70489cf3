/* Keeps what each step of a user's program changes, so that a trace can give any tensor as it was
 * after any step. A tensor's packed values are cut into pages, whatever tiles they lie on. */
#ifndef TC_MODEL_PAGES_H
#define TC_MODEL_PAGES_H

#include "engine/ipu/machine.h"

typedef struct tc_pager tc_pager;

/* For a program that has been loaded. It lives in the program's arena. NULL: out of memory. */
tc_pager *tc_pager_new(const tc_program *program);
/* Gives the machine's running step the pages that it has changed. */
void tc_pager_end_step(tc_pager *pager, tc_machine *machine, const tc_step *step);

#endif

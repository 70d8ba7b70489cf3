/* Runs the actions of compiled code (action.h). */
#ifndef TC_ISA_ACTIONS_ACTIONS_H
#define TC_ISA_ACTIONS_ACTIONS_H

#include "engine/isa/core/core.h"
#include "engine/support/arena.h"

/* Makes a decoded instruction run through its action. Running out of memory shows in the arena. */
void tc_actions_wrap(tc_op *op, const tc_action *action, tc_arena *arena);

#endif

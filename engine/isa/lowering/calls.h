/* The card's calling convention, which compiled functions and assembly share. */
#ifndef TC_ISA_LOWERING_CALLS_H
#define TC_ISA_LOWERING_CALLS_H

#include "engine/isa/lowering/values.h"

/* The start of the function that is being lowered. The action's sizes are not yet known. */
tc_action *tc_low_enter(tc_lowering *l);
tc_low_rule tc_low_return, tc_low_call;

/* An action that checks the registers after `watch`, of which those in `free` may have changed. */
tc_action *tc_low_start_check(tc_lowering *l, tc_action_kind kind, const tc_action *watch,
                              uint32_t free);
/* A bit for each register of the kind, main or aux, that the card keeps this type in. */
uint32_t tc_low_registers_for(const tc_ir_type *type);

#endif

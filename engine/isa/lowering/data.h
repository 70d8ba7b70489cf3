/* Static variables and constants, and the code that gives them values before the vertex starts. */
#ifndef TC_ISA_LOWERING_DATA_H
#define TC_ISA_LOWERING_DATA_H

#include "engine/isa/lowering/state.h"

#define TC_LOW_START_UP "tc_start_up"

void tc_low_write_variable(tc_lowering *l, const tc_low_symbol *symbol);
/* Wants the constructors, and the initialisers of the variables that are wanted so far. */
void tc_low_want_initialisers(tc_lowering *l);
/* Writes the worker's code at TC_LOW_START_UP, if there are any of those. */
void tc_low_write_start_up(tc_lowering *l);

#endif

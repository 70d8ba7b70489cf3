/* The functions and variables that the code needs, across its units and its assembly. A name is
 * looked up as the current unit sees it. */
#ifndef TC_ISA_LOWERING_SYMBOLS_H
#define TC_ISA_LOWERING_SYMBOLS_H

#include "engine/isa/lowering/state.h"

/* Indexes what the assembly defines. */
void tc_low_symbols_start(tc_lowering *l);
bool tc_low_is_in_assembly(const tc_lowering *l, const char *name);

/* Puts it on the list to be lowered. NULL if no unit defines it, or if assembly does. */
tc_low_symbol *tc_low_want(tc_lowering *l, const char *name);
/* Whether it is on that list. */
bool tc_low_is_wanted(const tc_lowering *l, const char *name);
/* Wants each function, variable and entry that some assembly names. */
void tc_low_want_named_in(tc_lowering *l, const char *text);

/* These give up if nothing defines it. The second is for an address that is kept or passed on. */
const char *tc_low_label_of(tc_lowering *l, const char *name);
const char *tc_low_address_of(tc_lowering *l, const char *name);

/* The stack that any context needs for the compiled functions. */
uint32_t tc_low_measure_stack(tc_lowering *l);

#endif

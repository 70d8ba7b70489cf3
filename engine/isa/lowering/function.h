/* Lowers a whole function. */
#ifndef TC_ISA_LOWERING_FUNCTION_H
#define TC_ISA_LOWERING_FUNCTION_H

#include "engine/isa/lowering/state.h"

void tc_low_write_function(tc_lowering *l, tc_low_symbol *symbol);

#endif

/* Inline assembly: gives its operands registers, and pastes its text. */
#ifndef TC_ISA_LOWERING_STATEMENT_H
#define TC_ISA_LOWERING_STATEMENT_H

#include "engine/isa/lowering/values.h"

tc_low_rule tc_low_statement;
/* Pastes the assembly that the current unit has at file scope. */
void tc_low_paste_file_scope(tc_lowering *l);

#endif

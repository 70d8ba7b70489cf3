/* Reads expressions, with the operators and the precedence of LLVM's assembler. */
#ifndef TC_ISA_ASSEMBLER_EXPRESSION_H
#define TC_ISA_ASSEMBLER_EXPRESSION_H

#include "engine/isa/assembler/state.h"

/* If its value is not known yet, *later is its tree; otherwise *later is NULL. */
bool tc_asm_read_value(tc_assembler *as, tc_asm_value *value, tc_asm_expression **later);
/* An expression that must be a number already. `what` names it in errors. */
bool tc_asm_read_number(tc_assembler *as, const char *what, int64_t min, int64_t max,
                        int64_t *number);

#endif

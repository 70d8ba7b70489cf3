/* `.if` and its family. These directives are read even in a branch that is being skipped. */
#ifndef TC_ISA_ASSEMBLER_CONDITIONS_H
#define TC_ISA_ASSEMBLER_CONDITIONS_H

#include "engine/isa/assembler/state.h"

extern const tc_asm_directive tc_asm_condition_directives[];

bool tc_asm_is_skipping(const tc_assembler *as);
/* Closes all but the outermost `count`. */
void tc_asm_conditions_leave(tc_assembler *as, size_t count);
/* Refuses one that is still open. */
bool tc_asm_conditions_finish(const tc_assembler *as);

#endif

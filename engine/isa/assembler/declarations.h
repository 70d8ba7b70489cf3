/* The directives that add no bytes: those on symbols, contexts, stack sizes and errors. */
#ifndef TC_ISA_ASSEMBLER_DECLARATIONS_H
#define TC_ISA_ASSEMBLER_DECLARATIONS_H

#include "engine/isa/assembler/state.h"

extern const tc_asm_directive tc_asm_declaration_directives[];

/* Reads the expression of "NAME = EXPRESSION". */
bool tc_asm_read_assignment(tc_assembler *as, tc_asm_word name, bool may_replace);

#endif

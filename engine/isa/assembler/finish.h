/* The second pass over a file, when all its symbols are known. */
#ifndef TC_ISA_ASSEMBLER_FINISH_H
#define TC_ISA_ASSEMBLER_FINISH_H

#include "engine/isa/assembler/state.h"

/* Gives every expression its value and every instruction its form, and checks the code. */
bool tc_asm_finish(tc_assembler *as);

#endif

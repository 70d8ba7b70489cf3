/* Finds instructions by name, and says what an unknown name might have been. */
#ifndef TC_ISA_ASSEMBLER_MNEMONICS_H
#define TC_ISA_ASSEMBLER_MNEMONICS_H

#include "engine/isa/assembler/state.h"

/* Fills the assembler's `mnemonics` from the tables. */
bool tc_asm_mnemonics_index(tc_assembler *as);
/* Refuses the current statement's name, which is no instruction, macro or directive. */
bool tc_asm_refuse_unknown(tc_assembler *as, tc_asm_word name);

#endif

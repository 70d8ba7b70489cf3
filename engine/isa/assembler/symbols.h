/* The symbols of the file that is being assembled. */
#ifndef TC_ISA_ASSEMBLER_SYMBOLS_H
#define TC_ISA_ASSEMBLER_SYMBOLS_H

#include "engine/isa/assembler/state.h"

/* Finds a symbol, or adds it as undefined. */
tc_asm_symbol *tc_asm_symbol_mention(tc_assembler *as, tc_asm_word name);
/* A label at the current address, for `.`. */
tc_asm_symbol *tc_asm_symbol_here(tc_assembler *as);
/* The label that a word such as `1b` or `1f` means. */
tc_asm_symbol *tc_asm_symbol_numeric(tc_assembler *as, tc_asm_word word);

/* Makes a name, or a number, a label at the current address. */
tc_asm_symbol *tc_asm_define_label(tc_assembler *as, tc_asm_word name);
/* A variable for the caller to give a value. Uses of an earlier value keep that value. */
tc_asm_symbol *tc_asm_define_variable(tc_assembler *as, tc_asm_word name, bool may_replace);

#endif

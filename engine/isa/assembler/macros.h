/* `.macro`, `.rept`, `.irp` and `.irpc`. */
#ifndef TC_ISA_ASSEMBLER_MACROS_H
#define TC_ISA_ASSEMBLER_MACROS_H

#include "engine/isa/assembler/state.h"

typedef struct tc_asm_macro tc_asm_macro; /* the values of the assembler's `macros` */

extern const tc_asm_directive tc_asm_macro_directives[];

/* Reads the arguments, and makes the expanded body the next to be read. */
bool tc_asm_macro_call(tc_assembler *as, const tc_asm_macro *macro);

#endif

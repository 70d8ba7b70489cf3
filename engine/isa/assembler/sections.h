/* The sections of the file that is being assembled, and the ways to add to the current one. */
#ifndef TC_ISA_ASSEMBLER_SECTIONS_H
#define TC_ISA_ASSEMBLER_SECTIONS_H

#include "engine/isa/assembler/state.h"

extern const tc_asm_directive tc_asm_section_directives[];

/* Makes a section the current one. A new one takes its kind from its name. */
bool tc_asm_section_enter(tc_assembler *as, tc_asm_word name);

bool tc_asm_emit_instruction(tc_assembler *as, tc_asm_instruction *instruction);
/* Adds `count` copies of the low `size_bytes` bytes of `value`. */
bool tc_asm_emit_data(tc_assembler *as, uint64_t value, size_t size_bytes, size_t count);
/* Refuses the current directive between braces. */
bool tc_asm_check_outside_bundle(tc_assembler *as);

#endif

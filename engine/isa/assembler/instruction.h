/* Reads instructions and the braces of bundles. Forms are chosen at the end of the file, when all
 * labels are known. */
#ifndef TC_ISA_ASSEMBLER_INSTRUCTION_H
#define TC_ISA_ASSEMBLER_INSTRUCTION_H

#include "engine/isa/assembler/state.h"

/* Reads the operands, and adds the instruction to the section or to the open bundle. */
bool tc_asm_read_instruction(tc_assembler *as, const tc_asm_mnemonic *mnemonic);
bool tc_asm_emit_nops(tc_assembler *as, size_t count);

bool tc_asm_open_bundle(tc_assembler *as);
bool tc_asm_close_bundle(tc_assembler *as);

#endif

/* The directives that add data, space or padding to a section. */
#ifndef TC_ISA_ASSEMBLER_DATA_H
#define TC_ISA_ASSEMBLER_DATA_H

#include "engine/isa/assembler/state.h"

extern const tc_asm_directive tc_asm_data_directives[];

/* Writes a patch's final value into the bytes of its section, unless those are NULL. */
bool tc_asm_patch_apply(const tc_asm_patch *patch, int64_t number, uint8_t *bytes, tc_error *err);

#endif

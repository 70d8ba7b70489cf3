/* Turns a file's text into statements that know their places in the user's files. */
#ifndef TC_ISA_ASSEMBLER_SOURCE_H
#define TC_ISA_ASSEMBLER_SOURCE_H

#include "engine/isa/assembler/state.h"

/* Makes the file's statements the next to be read. */
bool tc_asm_source_push(tc_assembler *as, const tc_asm_file *file);
/* Appends `statement` to a block, with a copy of `text` as its text. Returns that copy. */
char *tc_asm_block_add(tc_assembler *as, tc_asm_block *block, tc_asm_statement statement,
                       tc_asm_word text);

extern const tc_asm_directive tc_asm_source_directives[];

#endif

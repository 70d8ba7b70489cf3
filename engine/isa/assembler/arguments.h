/* The parameters of macros: reading their arguments, and putting those into a body. */
#ifndef TC_ISA_ASSEMBLER_ARGUMENTS_H
#define TC_ISA_ASSEMBLER_ARGUMENTS_H

#include "engine/isa/assembler/state.h"

typedef struct {
    tc_asm_word name, value;
    bool is_required, takes_rest;
} tc_asm_parameter;

/* Reads one argument, and drops its quotes. It ends at a comma, or at a blank that has no operator
 * after it; neither counts between parentheses. The comma is not read. */
bool tc_asm_read_argument(tc_assembler *as, tc_asm_word *argument);
/* TC_ASM_PARAMETERS_MAX if there is none of that name. */
size_t tc_asm_parameter_find(const tc_asm_parameter *parameters, size_t count, tc_asm_word name);
/* Appends `body` to `block`, with values in place of \NAME, and with \@ and \() expanded. */
bool tc_asm_substitute(tc_assembler *as, tc_asm_block body, const tc_asm_parameter *parameters,
                       size_t n_parameters, tc_asm_block *block);

#endif

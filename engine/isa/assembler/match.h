/* Chooses the row of the instruction table that an instruction's operands fit. */
#ifndef TC_ISA_ASSEMBLER_MATCH_H
#define TC_ISA_ASSEMBLER_MATCH_H

#include "engine/isa/assembler/object.h"

/* The first form that fits. A value with a symbol fits any number, so the linker asks again. NULL:
 * an error, which says what the nearest forms need. */
const tc_form *tc_asm_match(const tc_asm_instruction *instruction, const tc_device *device,
                            tc_error *err);

#endif

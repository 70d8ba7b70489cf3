/* Chooses the row of the instruction table that an instruction's operands fit. */
#ifndef TC_ISA_ASSEMBLER_MATCH_H
#define TC_ISA_ASSEMBLER_MATCH_H

#include "engine/isa/assembler/object.h"

/* The first form that fits. A value with a symbol fits any operand that a linker could fill in, so
 * the linker asks again. NULL: an error, which says what the nearest forms need. */
const tc_form *tc_asm_match(const tc_asm_instruction *instruction, const tc_device *device,
                            tc_error *err);

/* `:B` and `:BL` have one encoding, so each stands for the other where a form takes only that.
 * TC_WHOLE if the operand has no broadcast that the form takes. */
tc_broadcast tc_asm_broadcast_for(const tc_asm_operand *given, const tc_operand *wanted);

#endif

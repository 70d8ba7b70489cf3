/* The operands of an asm statement: their constraints, their registers and their text. */
#ifndef TC_ISA_LOWERING_OPERANDS_H
#define TC_ISA_LOWERING_OPERANDS_H

#include "engine/isa/lowering/values.h"

typedef struct tc_low_asm_operand tc_low_asm_operand;

typedef struct {
    size_t n_items;
    tc_low_asm_operand *items;
    uint32_t outputs; /* a bit for each of their registers */
} tc_low_operands;

/* It keeps them out of the clobbers and, if it can, out of the other registers that `text` names.
 */
tc_low_operands tc_low_operands_place(tc_lowering *l, const tc_ir_instruction *it, const char *text,
                                      uint32_t clobbers);
/* The text as the assembler must see it. */
char *tc_low_operands_substitute(tc_lowering *l, tc_low_operands operands, const char *text);
void tc_low_operands_take(tc_lowering *l, tc_low_operands operands, tc_action *before);
/* Emits `after`, and returns the outputs as a value of the statement's type. */
tc_low_value tc_low_operands_give(tc_lowering *l, tc_low_operands operands, tc_action *after,
                                  const tc_ir_type *type);

#endif

/* Pseudo-instructions: other spellings of real ones. The table also feeds the manual. */
#ifndef TC_ISA_ASSEMBLER_PSEUDO_H
#define TC_ISA_ASSEMBLER_PSEUDO_H

#include "engine/isa/assembler/object.h"

/* An operand is a register, a number, or a variable. A variable is a capital, after a prefix that
 * says what it stands for: `$m` or `$a` one register, `$ap` a pair, `$at` the last three of a quad,
 * and none a number. X, Y and Z stand for anything. In an expansion, -K is K negated, K.low and
 * K.high are its bits 19:0 and 31:20, and D.quad is the quad of three registers. */
struct tc_asm_pseudo {
    const char *name, *operands;
    const char *real_name, *real_operands;
    const char *then; /* the operands of an `or` that follows unless its number is 0; or NULL */
    const char *meaning;
};

/* Closed by a NULL name. The rows of one name stand together. */
extern const tc_asm_pseudo tc_asm_pseudos[];

typedef struct {
    size_t count;
    tc_asm_operand items[TC_OPERANDS_MAX];
} tc_asm_operands;

bool tc_asm_pseudo_fits(const tc_asm_pseudo *pseudo, const tc_asm_operands *given);
/* `expansion` is the row's `real_operands` or its `then`. */
tc_asm_operands tc_asm_pseudo_expand(const tc_asm_pseudo *pseudo, const char *expansion,
                                     const tc_asm_operands *given, unsigned col);

#endif

/* Expressions as trees, and their values. Arithmetic has 64 bits, and wraps. */
#ifndef TC_ISA_ASSEMBLER_EVALUATE_H
#define TC_ISA_ASSEMBLER_EVALUATE_H

#include "engine/isa/assembler/object.h"

typedef enum {
    TC_ASM_NUMBER,
    TC_ASM_SYMBOL,
    TC_ASM_OR_ELSE,
    TC_ASM_AND_THEN,
    TC_ASM_EQUAL,
    TC_ASM_UNEQUAL,
    TC_ASM_LESS,
    TC_ASM_AT_MOST,
    TC_ASM_GREATER,
    TC_ASM_AT_LEAST,
    TC_ASM_ADD,
    TC_ASM_SUBTRACT,
    TC_ASM_OR,
    TC_ASM_OR_NOT,
    TC_ASM_XOR,
    TC_ASM_AND,
    TC_ASM_MULTIPLY,
    TC_ASM_DIVIDE,
    TC_ASM_REMAINDER,
    TC_ASM_SHIFT_LEFT,
    TC_ASM_SHIFT_RIGHT,
} tc_asm_operator;

struct tc_asm_expression {
    tc_asm_operator kind;
    int64_t number;
    tc_asm_symbol *symbol;
    tc_asm_expression *left, *right;
    bool is_known; /* so that waiting for one symbol does not repeat the work on the rest */
    tc_asm_value value;
};

/* Tries for a value while the file is still being read. False, with the first symbol that has no
 * definition yet in *missing; or false with *missing NULL, and an error at `place`. */
bool tc_asm_evaluate_early(tc_asm_expression *expression, tc_code_place place, tc_asm_value *value,
                           const tc_asm_symbol **missing, tc_error *err);
/* At the end of the file, when an undefined symbol must be another file's. */
bool tc_asm_evaluate(tc_asm_expression *expression, tc_code_place place, tc_asm_value *value,
                     tc_error *err);

#endif

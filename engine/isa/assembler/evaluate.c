/* Works out a tree's value. A variable or a subtree keeps its value once it is known. */
#include "engine/isa/assembler/evaluate.h"

#include "engine/isa/assembler/complain.h"
#include "engine/isa/assembler/limits.h"

#include <inttypes.h>

typedef struct {
    tc_code_place place;
    const tc_asm_symbol **missing; /* NULL at the end of the file */
    tc_error *err;
} evaluation;

static bool evaluate(const evaluation *e, tc_asm_expression *tree, unsigned depth,
                     tc_asm_value *value);

static bool evaluate_symbol(const evaluation *e, tc_asm_symbol *symbol, unsigned depth,
                            tc_asm_value *value)
{
    if (symbol->kind == TC_ASM_VARIABLE) {
        if (symbol->expression && !evaluate(e, symbol->expression, depth + 1, &symbol->value))
            return false;
        symbol->expression = NULL;
        *value = symbol->value;
        return true;
    }
    if (symbol->kind == TC_ASM_UNDEFINED && e->missing) {
        *e->missing = symbol;
        return false;
    }
    if (symbol->kind == TC_ASM_UNDEFINED && symbol->is_numeric)
        return tc_asm_fail_at(e->err, e->place,
                              "no label '%.40s:' follows this; '%.40sb' would mean the last one",
                              symbol->name, symbol->name);
    *value = (tc_asm_value){symbol, 0};
    return true;
}

/* As in LLVM, a true comparison is -1, but a true && or || is 1. */
static uint64_t calculate(tc_asm_operator kind, int64_t a, int64_t b)
{
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (kind) {
    case TC_ASM_OR_ELSE:
        return a || b;
    case TC_ASM_AND_THEN:
        return a && b;
    case TC_ASM_EQUAL:
        return a == b ? UINT64_MAX : 0;
    case TC_ASM_UNEQUAL:
        return a != b ? UINT64_MAX : 0;
    case TC_ASM_LESS:
        return a < b ? UINT64_MAX : 0;
    case TC_ASM_AT_MOST:
        return a <= b ? UINT64_MAX : 0;
    case TC_ASM_GREATER:
        return a > b ? UINT64_MAX : 0;
    case TC_ASM_AT_LEAST:
        return a >= b ? UINT64_MAX : 0;
    case TC_ASM_SUBTRACT:
        return x - y;
    case TC_ASM_OR:
        return x | y;
    case TC_ASM_OR_NOT:
        return x | ~y;
    case TC_ASM_XOR:
        return x ^ y;
    case TC_ASM_AND:
        return x & y;
    case TC_ASM_MULTIPLY:
        return x * y;
    case TC_ASM_DIVIDE:
        return b == -1 ? 0 - x : (uint64_t)(a / b);
    case TC_ASM_REMAINDER:
        return b == -1 ? 0 : (uint64_t)(a % b);
    case TC_ASM_SHIFT_LEFT:
        return x << y;
    case TC_ASM_SHIFT_RIGHT:
        return x >> y;
    default:
        return x + y;
    }
}

static bool refuse_address(const evaluation *e, const tc_asm_symbol *a, const tc_asm_symbol *b)
{
    const tc_asm_symbol *symbol = !a || (b && b->kind == TC_ASM_UNDEFINED) ? b : a;
    if (symbol->kind == TC_ASM_UNDEFINED)
        return tc_asm_fail_at(e->err, e->place,
                              "'%.200s' is not defined in this file; define it with #define or "
                              "'.equ', since another file's symbol can only have a number added",
                              symbol->name);
    return tc_asm_fail_at(e->err, e->place,
                          "the address of '%.200s' is not known until linking; you can only add a "
                          "number to it, or subtract a label of the same section",
                          symbol->name);
}

static bool combine(const evaluation *e, tc_asm_operator kind, tc_asm_value a, tc_asm_value b,
                    tc_asm_value *value)
{
    const bool is_difference =
        kind == TC_ASM_SUBTRACT || (kind >= TC_ASM_EQUAL && kind <= TC_ASM_AT_LEAST);
    if (is_difference && a.symbol && b.symbol && a.symbol->section &&
        a.symbol->section == b.symbol->section) {
        a = (tc_asm_value){NULL, (int64_t)calculate(TC_ASM_ADD, a.number, a.symbol->offset)};
        b = (tc_asm_value){NULL, (int64_t)calculate(TC_ASM_ADD, b.number, b.symbol->offset)};
    }
    const bool is_offset =
        (kind == TC_ASM_ADD && !(a.symbol && b.symbol)) || (kind == TC_ASM_SUBTRACT && !b.symbol);
    if ((a.symbol || b.symbol) && !is_offset)
        return refuse_address(e, a.symbol, b.symbol);
    if ((kind == TC_ASM_DIVIDE || kind == TC_ASM_REMAINDER) && b.number == 0)
        return tc_asm_fail_at(e->err, e->place, "this expression divides by zero");
    if ((kind == TC_ASM_SHIFT_LEFT || kind == TC_ASM_SHIFT_RIGHT) && (uint64_t)b.number > 63)
        return tc_asm_fail_at(e->err, e->place,
                              "this expression shifts by %" PRId64 " bits; shift by 0 to 63",
                              b.number);
    *value = (tc_asm_value){a.symbol ? a.symbol : b.symbol,
                            (int64_t)calculate(kind, a.number, b.number)};
    return true;
}

static bool evaluate(const evaluation *e, tc_asm_expression *tree, unsigned depth,
                     tc_asm_value *value)
{
    if (depth > TC_ASM_EXPRESSION_DEPTH_MAX)
        return tc_asm_fail_at(e->err, e->place,
                              "this expression is more than the limit of %d levels deep; is a "
                              "symbol defined by way of itself?",
                              TC_ASM_EXPRESSION_DEPTH_MAX);
    if (tree->kind == TC_ASM_SYMBOL)
        return evaluate_symbol(e, tree->symbol, depth, value);
    if (tree->kind == TC_ASM_NUMBER) {
        *value = (tc_asm_value){NULL, tree->number};
        return true;
    }
    tc_asm_value left, right;
    tree->is_known = tree->is_known || (evaluate(e, tree->left, depth + 1, &left) &&
                                        evaluate(e, tree->right, depth + 1, &right) &&
                                        combine(e, tree->kind, left, right, &tree->value));
    *value = tree->value;
    return tree->is_known;
}

bool tc_asm_evaluate_early(tc_asm_expression *expression, tc_code_place place, tc_asm_value *value,
                           const tc_asm_symbol **missing, tc_error *err)
{
    *missing = NULL;
    return evaluate(&(evaluation){place, missing, err}, expression, 0, value);
}

bool tc_asm_evaluate(tc_asm_expression *expression, tc_code_place place, tc_asm_value *value,
                     tc_error *err)
{
    return evaluate(&(evaluation){place, NULL, err}, expression, 0, value);
}

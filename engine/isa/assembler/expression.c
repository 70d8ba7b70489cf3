/* A parser by precedence climbing. A unary operator becomes a binary one with a constant. */
#include "engine/isa/assembler/expression.h"

#include "engine/isa/assembler/evaluate.h"
#include "engine/isa/assembler/register.h"
#include "engine/isa/assembler/symbols.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A spelling stands before any that is its prefix. */
static const struct {
    const char *spelling;
    tc_asm_operator kind;
    unsigned precedence;
} operators[] = {
    {"||", TC_ASM_OR_ELSE, 1},     {"&&", TC_ASM_AND_THEN, 2}, {"==", TC_ASM_EQUAL, 3},
    {"!=", TC_ASM_UNEQUAL, 3},     {"<>", TC_ASM_UNEQUAL, 3},  {"<<", TC_ASM_SHIFT_LEFT, 6},
    {">>", TC_ASM_SHIFT_RIGHT, 6}, {"<=", TC_ASM_AT_MOST, 3},  {">=", TC_ASM_AT_LEAST, 3},
    {"<", TC_ASM_LESS, 3},         {">", TC_ASM_GREATER, 3},   {"+", TC_ASM_ADD, 4},
    {"-", TC_ASM_SUBTRACT, 4},     {"|", TC_ASM_OR, 5},        {"!", TC_ASM_OR_NOT, 5},
    {"^", TC_ASM_XOR, 5},          {"&", TC_ASM_AND, 5},       {"*", TC_ASM_MULTIPLY, 6},
    {"/", TC_ASM_DIVIDE, 6},       {"%", TC_ASM_REMAINDER, 6},
};

static bool read_tree(tc_assembler *as, unsigned precedence, unsigned depth,
                      tc_asm_expression *tree);

static tc_asm_expression number_tree(int64_t number)
{
    return (tc_asm_expression){.kind = TC_ASM_NUMBER, .number = number};
}

/* Numbers are combined at once, so that only a tree with symbols takes memory or has depth. */
static bool join(tc_assembler *as, const char *at, tc_asm_operator kind, tc_asm_expression left,
                 tc_asm_expression right, tc_asm_expression *tree)
{
    if (left.kind == TC_ASM_NUMBER && right.kind == TC_ASM_NUMBER) {
        tc_asm_expression both = {.kind = kind, .left = &left, .right = &right};
        tc_asm_value value;
        if (!tc_asm_evaluate(&both, (tc_code_place){0}, &value, NULL))
            return tc_asm_evaluate(&both, tc_asm_place(as, at), &value, as->err);
        *tree = number_tree(value.number);
        return true;
    }
    *tree = (tc_asm_expression){.kind = kind,
                                .left = tc_arena_copy(&as->scratch, &left, sizeof left),
                                .right = tc_arena_copy(&as->scratch, &right, sizeof right)};
    if (!tree->left || !tree->right)
        return tc_fail_memory(as->err);
    return tc_asm_spend(as, 0, 2 * sizeof *tree, tc_asm_place(as, as->name));
}

static bool symbol_tree(tc_asm_symbol *symbol, tc_asm_expression *tree)
{
    if (!symbol)
        return false;
    const bool is_number =
        symbol->kind == TC_ASM_VARIABLE && !symbol->expression && !symbol->value.symbol;
    *tree = is_number ? number_tree(symbol->value.number)
                      : (tc_asm_expression){.kind = TC_ASM_SYMBOL, .symbol = symbol};
    return true;
}

static bool read_digits(tc_assembler *as, tc_asm_expression *tree)
{
    const tc_asm_word word = tc_asm_name_at(as->next);
    const char *end = as->next += word.length;
    const size_t n_digits = strspn(word.start, "0123456789");
    if (n_digits + 1 == word.length && (end[-1] == 'b' || end[-1] == 'f'))
        return symbol_tree(tc_asm_symbol_numeric(as, word), tree);
    const bool is_binary =
        word.start[0] == '0' && (word.start[1] | 32) == 'b' && tc_asm_is_digit(word.start[2]);
    char *stop;
    errno = 0;
    const uint64_t number = strtoull(word.start + (is_binary ? 2 : 0), &stop, is_binary ? 2 : 0);
    if (errno)
        return tc_asm_fail(as, word.start, "'%.*s' is too large; a number has at most 64 bits",
                           TC_ASM_SHOW(word));
    if (stop + strspn(stop, "uUlL") != end)
        return tc_asm_fail(as, word.start,
                           "'%.*s' is not a whole number; write one as 42, 0x2a, 0b101010 or, in "
                           "octal, 052",
                           TC_ASM_SHOW(word));
    *tree = number_tree((int64_t)number);
    return true;
}

static bool read_character(tc_assembler *as, tc_asm_expression *tree)
{
    const char *inside = as->next + 1, *end = tc_asm_skip_item(as->next);
    char character;
    if (end == inside || !tc_asm_read_character(&inside, &character) || inside + 1 != end)
        return tc_asm_expected(as, "one character between the quotes");
    as->next = end;
    *tree = number_tree((unsigned char)character);
    return true;
}

static bool read_leaf(tc_assembler *as, tc_asm_expression *tree)
{
    const char first = tc_asm_peek(as);
    if (tc_asm_is_digit(first))
        return read_digits(as, tree);
    if (first == '\'')
        return read_character(as, tree);
    if (first == '$') {
        const tc_csr_info *csr = tc_asm_read_csr(as);
        *tree = number_tree(csr ? csr->index % TC_CSR_UPPER : 0);
        return csr != NULL;
    }
    tc_asm_word name;
    if (!tc_asm_read_name(as, "a number, a symbol or '('", &name))
        return false;
    return symbol_tree(
        tc_asm_word_is(name, ".") ? tc_asm_symbol_here(as) : tc_asm_symbol_mention(as, name), tree);
}

static bool read_operand(tc_assembler *as, unsigned depth, tc_asm_expression *tree)
{
    const char first = tc_asm_peek(as), *at = as->next;
    if (depth > TC_ASM_EXPRESSION_DEPTH_MAX)
        return tc_asm_fail(as, at, "this expression is more than the limit of %d levels deep",
                           TC_ASM_EXPRESSION_DEPTH_MAX);
    if (!first || !strchr("(+-~!", first))
        return read_leaf(as, tree);
    as->next++;
    if (first == '(')
        return read_tree(as, 1, depth + 1, tree) &&
               (tc_asm_accept(as, ")") || tc_asm_expected(as, "')'"));
    if (!read_operand(as, depth + 1, tree))
        return false;
    if (first == '!')
        return join(as, at, TC_ASM_EQUAL, number_tree(0), *tree, tree) &&
               join(as, at, TC_ASM_AND, number_tree(1), *tree, tree);
    return first == '+' ||
           join(as, at, TC_ASM_SUBTRACT, number_tree(first == '-' ? 0 : -1), *tree, tree);
}

static bool read_tree(tc_assembler *as, unsigned precedence, unsigned depth,
                      tc_asm_expression *tree)
{
    if (!read_operand(as, depth, tree))
        return false;
    for (;;) {
        tc_asm_peek(as);
        const char *at = as->next;
        size_t row = 0;
        while (row < TC_COUNT(operators) && !tc_asm_accept(as, operators[row].spelling))
            row++;
        if (row == TC_COUNT(operators) || operators[row].precedence < precedence) {
            as->next = at;
            return true;
        }
        tc_asm_expression right;
        if (!read_tree(as, operators[row].precedence + 1, depth, &right) ||
            !join(as, at, operators[row].kind, *tree, right, tree))
            return false;
    }
}

/* *missing is NULL if the value is known. */
static bool read_and_try(tc_assembler *as, tc_asm_expression *tree, tc_asm_value *value,
                         const tc_asm_symbol **missing)
{
    const char *start = tc_asm_skip_blanks(as->next);
    if (!read_tree(as, 1, 0, tree))
        return false;
    *value = (tc_asm_value){NULL, tree->number};
    *missing = NULL;
    return tree->kind == TC_ASM_NUMBER ||
           tc_asm_evaluate_early(tree, tc_asm_place(as, start), value, missing, as->err) ||
           *missing;
}

bool tc_asm_read_value(tc_assembler *as, tc_asm_value *value, tc_asm_expression **later)
{
    tc_asm_expression tree;
    const tc_asm_symbol *missing;
    if (!read_and_try(as, &tree, value, &missing))
        return false;
    *later = missing ? tc_arena_copy(&as->scratch, &tree, sizeof tree) : NULL;
    return !missing || *later || tc_fail_memory(as->err);
}

bool tc_asm_read_number(tc_assembler *as, const char *what, int64_t min, int64_t max,
                        int64_t *number)
{
    const char *start = tc_asm_skip_blanks(as->next);
    tc_asm_expression tree;
    tc_asm_value value;
    const tc_asm_symbol *missing;
    if (!read_and_try(as, &tree, &value, &missing))
        return false;
    if (missing)
        return tc_asm_fail(as, start,
                           "%s must be known here, but '%.200s' is not defined yet; define it "
                           "before this line",
                           what, missing->name);
    if (value.symbol)
        return tc_asm_fail(as, start,
                           "%s must be a number, but the address of '%.200s' is not known until "
                           "linking",
                           what, value.symbol->name);
    if (value.number < min || value.number > max)
        return tc_asm_fail(as, start,
                           "%s is %" PRId64 ", which is outside the limit; it must be from %" PRId64
                           " to %" PRId64,
                           what, value.number, min, max);
    *number = value.number;
    return true;
}

/* The table of pseudo-instructions, and the reading of its patterns. */
#include "engine/isa/assembler/pseudo.h"

#include "engine/ipu/registers.h"
#include "engine/isa/assembler/register.h"

#include <ctype.h>
#include <string.h>

enum { LOW_BITS = 0xfffff };

/* LLVM checks only the number of a delta's register, and shipped code relies on that. */
/* clang-format off */
#define NO_DELTA(name)                                                        \
    {name, "X, Y, Z", name, "X, Y, $mzero, Z", NULL, "Has no delta."},        \
    {name, "X, Y, $azero, Z", name, "X, Y, $mzero, Z", NULL, "Has no delta."}
/* clang-format on */

static const char copies[] = "Copies.", clears[] = "Sets to zero.",
                  sets[] = "Sets any word. It cannot be in a bundle.",
                  swaps[] = "Exchanges the halves of a word.";

const tc_asm_pseudo tc_asm_pseudos[] = {
    {"nop", "", "setzi", "$m14, 0", NULL, "Does nothing, on the main pipeline."},
    {"fnop", "", "setzi", "$a13, 0", NULL, "Does nothing, on the aux pipeline."},
    {"mov", "$mD, $mS", "or", "$mD, $mS, 0", NULL, copies},
    {"mov", "$aD, $aS", "or", "$aD, $aS, $azero", NULL, copies},
    {"mov", "$apD, $apS", "or64", "$apD, $apS, $azeros", NULL, copies},
    {"mov", "$mD, $aS", "atom", "$mD, $aS", NULL, copies},
    {"zero", "$mD", "or", "$mD, $mzero, $mzero", NULL, clears},
    {"zero", "$aD", "or", "$aD, $azero, $azero", NULL, clears},
    {"zero", "$apD", "or64", "$apD, $azeros, $azeros", NULL, clears},
    {"ldconst", "$mD, K", "setzi", "$mD, K.low", "$mD, $mD, K.high", sets},
    {"ldconst", "$aD, K", "setzi", "$aD, K.low", "$aD, $aD, K.high", sets},
    {"sub", "$mD, $mS, K", "add", "$mD, $mS, -K", NULL, "Subtracts a number."},
    {"swap16", "$mD, $mS", "roll16", "$mD, $mS, $mS", NULL, swaps},
    {"swap16", "$aD, $aS", "roll16", "$aD, $aS, $aS", NULL, swaps},
    {"movnz", "$mD, $mC, $mS", "movz", "$mD, $mC, $mS", NULL, "Copies S if C is not zero."},
    {"get", "$aD, X", "uget", "$aD, X", NULL, "Reads an upper control and status register."},
    {"put", "X, $aS", "uput", "X, $aS", NULL, "Writes an upper control and status register."},
    {"ld64a32", "$atD, X, Y, Z", "ld64a32", "D.quad, X, Y, Z", NULL,
     "Names only the registers that are loaded, as the ISA manual does."},
    NO_DELTA("ld32"),
    NO_DELTA("ld64"),
    NO_DELTA("ld128"),
    NO_DELTA("ldb8"),
    NO_DELTA("ldb16"),
    NO_DELTA("lds8"),
    NO_DELTA("lds16"),
    NO_DELTA("ldz8"),
    NO_DELTA("ldz16"),
    NO_DELTA("st32"),
    NO_DELTA("st64"),
    {0},
};

static tc_asm_word cut_pattern(const char **list)
{
    const tc_asm_word pattern = {*list, strcspn(*list, ",")};
    *list += pattern.length + strspn(*list + pattern.length, ", ");
    return pattern;
}

/* NULL if the pattern is a register or a number. */
static const char *variable_of(tc_asm_word pattern)
{
    for (size_t i = 0; i < pattern.length; i++)
        if (isupper((unsigned char)pattern.start[i]))
            return pattern.start + i;
    return NULL;
}

static bool fits_pattern(tc_asm_word pattern, const tc_asm_operand *given)
{
    tc_asm_operand fixed;
    if (tc_asm_register_find(pattern, &fixed))
        return given->n_registers == fixed.n_registers &&
               given->first_register == fixed.first_register && !given->broadcast && !given->suffix;
    if (pattern.start[0] != '$')
        return pattern.start[0] != 'K' || !given->n_registers;
    const char group = pattern.start[2];
    return given->n_registers == (group == 'p'   ? 2
                                  : group == 't' ? 3
                                                 : 1) &&
           (given->first_register >= TC_A0) == (pattern.start[1] == 'a');
}

bool tc_asm_pseudo_fits(const tc_asm_pseudo *pseudo, const tc_asm_operands *given)
{
    size_t count = 0;
    for (const char *list = pseudo->operands; *list; count++)
        if (count == given->count || !fits_pattern(cut_pattern(&list), &given->items[count]))
            return false;
    return count == given->count;
}

static tc_asm_operand find_given(const tc_asm_pseudo *pseudo, char variable,
                                 const tc_asm_operands *given)
{
    const tc_asm_operand *operand = given->items;
    for (const char *at = pseudo->operands; *at != variable; at++)
        operand += *at == ',';
    return *operand;
}

tc_asm_operands tc_asm_pseudo_expand(const tc_asm_pseudo *pseudo, const char *expansion,
                                     const tc_asm_operands *given, unsigned col)
{
    tc_asm_operands real = {0};
    while (*expansion) {
        const tc_asm_word pattern = cut_pattern(&expansion);
        const char *variable = variable_of(pattern);
        tc_asm_operand *operand = &real.items[real.count++];
        if (!variable) {
            operand->col = col;
            tc_asm_register_find(pattern, operand);
            continue;
        }
        *operand = find_given(pseudo, *variable, given);
        operand->is_negated = pattern.start[0] == '-';
        if (operand->is_negated) {
            operand->value.number = -operand->value.number;
        } else if (variable[1] == '.' && operand->n_registers) {
            operand->first_register--;
            operand->n_registers++;
        } else if (variable[1] == '.') {
            operand->value.number &= variable[2] == 'l' ? LOW_BITS : UINT32_MAX - LOW_BITS;
        }
    }
    return real;
}

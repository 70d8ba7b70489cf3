/* In the IR, outputs come first, and an operand with '+' is an output and an input that names it.
 */
#include "engine/isa/lowering/operands.h"

#include "engine/isa/assembler/register.h"
#include "engine/isa/lowering/calls.h"
#include "engine/support/phrase.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    OPERAND_REGISTERS = TC_WRITABLE_REGISTERS & ~(1 << TC_SP),
    GROUP_MAX = 4,
};

struct tc_low_asm_operand {
    tc_low_value value; /* an output's has only its type */
    bool is_output, is_immediate;
    bool is_early;                  /* '&': it is written before all inputs have been read */
    const tc_low_asm_operand *tied; /* the output whose registers it must have */
    uint32_t first, n_registers;
};
typedef tc_low_asm_operand operand;

static uint32_t registers_of(const operand *it)
{
    return ((1u << it->n_registers) - 1) << it->first;
}

static void read_constraint(tc_lowering *l, const char *constraint, tc_low_operands all,
                            operand *it)
{
    const size_t number = (size_t)(it - all.items);
    const char *letters = constraint + strspn(constraint, "=&%");
    const bool is_constant = !it->is_output && !it->value.words[0].slot && it->value.type->bits;
    const size_t tied = strtoul(letters, NULL, 10);
    it->is_early = strchr(constraint, '&') != NULL;
    if (letters[0] >= '0' && letters[0] <= '9' && tied < number)
        it->tied = &all.items[tied];
    else if (strpbrk(letters, "insX") && letters[0] != '*' && is_constant)
        it->is_immediate = true;
    else if (strpbrk(letters, "ins") && !strpbrk(letters, "r*{"))
        TC_LOW_REFUSE(
            l,
            "operand %zu of this asm statement or built-in must be a constant; make it "
            "constexpr, a template's parameter, or a parameter of an always_inline function",
            number);
    else if (!strchr(letters, 'r') || strpbrk(letters, "*{"))
        TC_LOW_REFUSE(
            l,
            "operand %zu of this asm statement is to be in memory or in a named register, "
            "but the IPU's constraints are \"r\", \"i\" and \"n\"; pass its value or its "
            "address with \"r\"",
            number);
    const uint32_t n_words = tc_low_count_words(it->value.type);
    it->n_registers = it->is_immediate ? 0 : n_words;
    if (n_words > GROUP_MAX || n_words & (n_words - 1) || !n_words)
        TC_LOW_REFUSE(l, "operand %zu of this asm statement must fill 1, 2 or 4 registers", number);
}

static tc_low_operands read_operands(tc_lowering *l, const tc_ir_instruction *it)
{
    tc_low_operands all = {.items = TC_IR_NEW(l->job, operand, strlen(it->constraints))};
    char *rest = TC_IR_PRINTF(l->job, "%s", it->constraints);
    uint32_t n_outputs = 0, n_inputs = 0;
    for (const char *constraint;
         (constraint = strsep(&rest, ",")) && *constraint && *constraint != '~';) {
        operand *made = &all.items[all.n_items++];
        made->is_output = constraint[0] == '=' && !strchr(constraint, '*');
        if (made->is_output)
            made->value.type =
                it->type->kind == TC_IR_STRUCT ? it->type->members[n_outputs++] : it->type;
        else
            made->value = tc_low_operand(l, &it->operands[n_inputs++]);
        read_constraint(l, constraint, all, made);
    }
    return all;
}

/* In the IR, "$$" stands for a '$'. */
static uint32_t find_named_registers(const char *text)
{
    uint32_t named = 0;
    for (const char *at = text; (at = strstr(at, "$$")); at += 2)
        named |= tc_asm_registers_named(at + 1, &(const char *){NULL});
    return named;
}

static bool try_registers(operand *it, uint32_t free)
{
    free &= OPERAND_REGISTERS & tc_low_registers_for(it->value.type);
    for (it->first = 0; it->first < TC_REGISTER_COUNT; it->first += it->n_registers)
        if (!(registers_of(it) & ~free))
            return true;
    return false;
}

static bool is_tied_to(tc_low_operands all, const operand *output)
{
    for (size_t i = 0; i < all.n_items; i++)
        if (all.items[i].tied == output)
            return true;
    return false;
}

/* The registers that hold an operand before the statement, and after it. */
typedef struct {
    uint32_t before, after;
} occupied;

/* An input and an output share registers only when there are too few for each to have its own. */
static bool place(tc_low_operands all, operand *it, uint32_t barred, occupied *taken)
{
    const bool is_before = !it->is_output || it->is_early || is_tied_to(all, it);
    const uint32_t rivals = (is_before ? taken->before : 0) | (it->is_output ? taken->after : 0);
    if (!try_registers(it, ~(barred | taken->before | taken->after)) &&
        !try_registers(it, ~(barred | rivals)))
        return false;
    taken->before |= is_before ? registers_of(it) : 0;
    taken->after |= it->is_output ? registers_of(it) : 0;
    return true;
}

static bool place_all(tc_low_operands *all, uint32_t barred)
{
    occupied taken = {0};
    for (uint32_t size = GROUP_MAX; size; size /= 2)
        for (operand *it = all->items; it < all->items + all->n_items; it++)
            if (it->n_registers == size && !it->tied && !place(*all, it, barred, &taken))
                return false;
    for (operand *it = all->items; it < all->items + all->n_items; it++)
        if (it->tied)
            it->first = it->tied->first;
    all->outputs = taken.after;
    return true;
}

tc_low_operands tc_low_operands_place(tc_lowering *l, const tc_ir_instruction *it, const char *text,
                                      uint32_t clobbers)
{
    tc_low_operands all = read_operands(l, it);
    if (!place_all(&all, clobbers | find_named_registers(text)) && !place_all(&all, clobbers))
        TC_LOW_REFUSE(l, "this asm statement's operands and clobbers need more registers than "
                         "there are: $m0 to $m10, and $a0 to $a7 for floats and halves");
    return all;
}

static void spell(const operand *it, tc_phrase *out)
{
    if (!it->is_immediate) {
        tc_phrase_add(out, "%s", tc_register_names[it->first]);
        if (it->n_registers > 1)
            tc_phrase_add(out, ":%" PRIu32, (it->first + it->n_registers - 1) % TC_A0);
        return;
    }
    const tc_low_word *words = it->value.words;
    const uint32_t spare = it->value.type->bits == 1 ? 0 : 64 - it->value.type->bits;
    const uint64_t bits = (uint64_t)words[1].number << 32 | words[0].number;
    tc_phrase_add(out, "%s%s%" PRId64, words->symbol ? words->symbol : "", words->symbol ? "+" : "",
                  (int64_t)(bits << spare) >> spare);
}

/* What stands for the reference that starts at a '$'. Moves past it. */
static tc_phrase expand(tc_lowering *l, tc_low_operands operands, const char **at, uint32_t unique)
{
    tc_phrase out = {""};
    const char *start = *at + 1 + ((*at)[1] == '{');
    char *end;
    const size_t number = strtoul(start, &end, 10);
    if (tc_low_starts(*at, "${:uid}"))
        tc_phrase_add(&out, "%" PRIu32, unique);
    else if (end == start)
        tc_phrase_add(&out, "$");
    else if (number < operands.n_items &&
             (start == *at + 1 || *end == '}' || tc_low_starts(end, ":c}")))
        spell(&operands.items[number], &out);
    else
        TC_LOW_REFUSE(l,
                      "this asm statement puts a letter between '%%' and operand %zu, but the "
                      "IPU's operands take no such modifier",
                      number);
    *at = start != *at + 1 ? strchrnul(start, '}') : end == start ? start : end - 1;
    *at += **at != '\0';
    return out;
}

char *tc_low_operands_substitute(tc_lowering *l, tc_low_operands operands, const char *text)
{
    const uint32_t unique = l->n_labels++;
    char *made = NULL;
    size_t length = 0;
    while (*text) {
        if (*text != '$') {
            *TC_IR_APPEND(l->job, made, length) = *text++;
            continue;
        }
        const tc_phrase part = expand(l, operands, &text, unique);
        for (const char *at = part.text; *at; at++)
            *TC_IR_APPEND(l->job, made, length) = *at;
    }
    *TC_IR_APPEND(l->job, made, length) = '\0';
    return made;
}

void tc_low_operands_take(tc_lowering *l, tc_low_operands operands, tc_action *before)
{
    for (const operand *it = operands.items; it < operands.items + operands.n_items; it++) {
        /* The card's loads and conversions leave a half in both lanes. */
        const bool is_half = it->value.type->kind == TC_IR_FLOAT && it->value.type->bits == 16;
        for (uint32_t i = 0; !it->is_output && i < it->n_registers; i++)
            tc_low_take(l, before, it->first + i,
                        tc_low_main_by(l, "mul", it->value.words[i], is_half ? 0x10001 : 1));
    }
}

tc_low_value tc_low_operands_give(tc_lowering *l, tc_low_operands operands, tc_action *after,
                                  const tc_ir_type *type)
{
    tc_low_value *outputs = TC_IR_NEW(l->job, tc_low_value, operands.n_items);
    size_t count = 0;
    for (; count < operands.n_items && operands.items[count].is_output; count++) {
        const operand *it = &operands.items[count];
        outputs[count] = tc_low_zeros(l, it->value.type);
        for (uint32_t i = 0; i < it->n_registers; i++)
            outputs[count].words[i] = tc_low_give(l, after, it->first + i);
    }
    tc_low_emit(l, after, "nop");
    for (size_t i = 0; i < count; i++)
        if (operands.items[i].n_registers == 1)
            outputs[i] = tc_low_narrowed(l, outputs[i].type, outputs[i].words[0]);
    return count > 1 ? tc_low_of_items(l, type, outputs) : count ? outputs[0] : (tc_low_value){0};
}

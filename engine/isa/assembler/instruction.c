/* Reads operands, and turns pseudo-instructions into real ones. */
#include "engine/isa/assembler/instruction.h"

#include "engine/isa/assembler/expression.h"
#include "engine/isa/assembler/pseudo.h"
#include "engine/isa/assembler/real.h"
#include "engine/isa/assembler/register.h"
#include "engine/isa/assembler/sections.h"
#include "engine/support/phrase.h"

#include <inttypes.h>
#include <string.h>

static bool read_operand(tc_assembler *as, tc_asm_operand *operand)
{
    const char first = tc_asm_peek(as);
    const tc_asm_word name = tc_asm_name_at(as->next);
    *operand = (tc_asm_operand){.col = tc_asm_statement_column(as->statement, as->next)};
    if (!first || first == ',')
        return tc_asm_expected(as, "an operand");
    if (first == '$' && tc_asm_register_find(name, operand)) {
        as->next += name.length;
        return tc_asm_read_register_ending(as, name, operand);
    }
    if (first == '$') {
        if (!(operand->csr = tc_asm_read_csr(as)))
            return false;
        if (tc_asm_peek(as) && *as->next != ',')
            operand->csr = NULL;
        as->next = name.start;
    }
    if (!tc_asm_is_at_real(as))
        return tc_asm_read_value(as, &operand->value, &operand->expression);
    uint64_t bits;
    const bool is_read = tc_asm_read_half(as, &bits);
    operand->value.number = (int64_t)bits;
    return is_read;
}

static bool read_operands(tc_assembler *as, tc_asm_operands *operands)
{
    for (bool has_more = tc_asm_peek(as); has_more; has_more = tc_asm_accept(as, ",")) {
        if (operands->count == TC_OPERANDS_MAX)
            return tc_asm_fail(as, as->next, "no instruction has more than %d operands",
                               TC_OPERANDS_MAX);
        if (!read_operand(as, &operands->items[operands->count++]))
            return false;
    }
    return !tc_asm_peek(as) || tc_asm_expected(as, "a comma, or the end of the instruction");
}

static tc_asm_instruction *make(tc_assembler *as, const char *name, const tc_asm_operands *operands)
{
    const tc_asm_instruction made = {
        .mnemonic = tc_asm_names_get(&as->mnemonics, tc_asm_word_of(name)),
        .n_operands = operands->count,
        .operands =
            tc_arena_copy(as->arena, operands->items, operands->count * sizeof *operands->items),
        .is_supervisor = as->is_supervisor,
        .is_for_both = as->is_for_both,

        .place = tc_asm_place(as, as->name)};
    tc_asm_instruction *kept = tc_arena_copy(as->arena, &made, sizeof made);
    if (!as->arena->failed)
        return kept;
    tc_fail_memory(as->err);
    return NULL;
}

static bool add(tc_assembler *as, tc_asm_instruction *instruction)
{
    if (!instruction)
        return false;
    if (!as->is_in_bundle)
        return tc_asm_emit_instruction(as, instruction);
    if (as->n_halves == TC_COUNT(as->halves))
        return tc_asm_fail(as, as->name,
                           "the bundle that opens on line %u has a third instruction; it holds one "
                           "main and one aux instruction, and then needs its '}'",
                           as->bundle_place.at.line);
    as->halves[as->n_halves++] = instruction;
    return true;
}

/* The expansion depends on the number, so it cannot wait for the end of the file. */
static bool check_number(tc_assembler *as, const tc_asm_pseudo *pseudo, const tc_asm_operand *last)
{
    const tc_code_place place = tc_asm_at_column(tc_asm_place(as, as->name), last->col);
    if (last->expression || last->value.symbol)
        return tc_asm_fail_at(as->err, place,
                              "'%s' needs a number that is known at this line; define a symbol "
                              "before its use, and load an address with 'setzi'",
                              pseudo->name);
    if (last->value.number < INT32_MIN || last->value.number > UINT32_MAX)
        return tc_asm_fail_at(as->err, place,
                              "%" PRId64 " is out of range for '%s'; it must fit in 32 bits",
                              last->value.number, pseudo->name);
    return true;
}

static bool add_pseudo(tc_assembler *as, const tc_asm_pseudo *pseudo, const tc_asm_operands *given)
{
    if (strchr(pseudo->operands, 'K') && !check_number(as, pseudo, &given->items[given->count - 1]))
        return false;
    if (pseudo->then && as->is_in_bundle)
        return tc_asm_fail(as, as->name,
                           "'%s' may become two instructions, so it cannot be in a bundle; move it "
                           "out, or use 'setzi'",
                           pseudo->name);
    const unsigned col = tc_asm_statement_column(as->statement, as->name);
    tc_asm_operands real = tc_asm_pseudo_expand(pseudo, pseudo->real_operands, given, col);
    tc_asm_instruction *first = make(as, pseudo->real_name, &real);
    if (!add(as, first))
        return false;
    first->bare_name = given->count ? NULL : pseudo->name;
    if (!pseudo->then)
        return true;
    real = tc_asm_pseudo_expand(pseudo, pseudo->then, given, col);
    return real.items[real.count - 1].value.number == 0 || add(as, make(as, "or", &real));
}

static bool refuse_pseudo(tc_assembler *as, const tc_asm_mnemonic *mnemonic)
{
    tc_phrase list = {0};
    for (size_t i = 0; i < mnemonic->n_pseudos; i++)
        tc_phrase_add(&list, "%s'%s'", tc_phrase_or(i, mnemonic->n_pseudos),
                      mnemonic->pseudos[i].operands);
    return tc_asm_fail(
        as, as->name, "'%s' has no form with these operands; it takes %s%s", mnemonic->name,
        mnemonic->pseudos->operands[0] ? list.text : "none",
        strcmp(mnemonic->name, "mov") == 0 ? ", and 'ldconst' sets a register to a number" : "");
}

bool tc_asm_read_instruction(tc_assembler *as, const tc_asm_mnemonic *mnemonic)
{
    tc_asm_operands operands = {0};
    if (!read_operands(as, &operands))
        return false;
    for (size_t i = 0; i < mnemonic->n_pseudos; i++)
        if (tc_asm_pseudo_fits(&mnemonic->pseudos[i], &operands))
            return add_pseudo(as, &mnemonic->pseudos[i], &operands);
    if (!mnemonic->n_forms)
        return refuse_pseudo(as, mnemonic);
    return add(as, make(as, mnemonic->name, &operands));
}

bool tc_asm_emit_nops(tc_assembler *as, size_t count)
{
    const tc_asm_mnemonic *nop = tc_asm_names_get(&as->mnemonics, tc_asm_word_of("nop"));
    for (size_t i = 0; i < count; i++)
        if (!add_pseudo(as, nop->pseudos, &(tc_asm_operands){0}))
            return false;
    return true;
}

bool tc_asm_open_bundle(tc_assembler *as)
{
    if (as->is_in_bundle)
        return tc_asm_fail(as, as->name,
                           "the bundle that opens on line %u is still open; close it with '}'",
                           as->bundle_place.at.line);
    if (as->is_supervisor)
        return tc_asm_fail(as, as->name,
                           "only a worker can co-issue a bundle, but this code is under "
                           "'.supervisor'; write one instruction at a time");
    as->is_in_bundle = true;
    as->bundle_place = tc_asm_place(as, as->name);
    as->n_halves = 0;
    return true;
}

/* What `.allow_optimizations` lets the assembler do for a `rpt`: it aligns the section, and drops
 * an `fnop` that would misalign the body. */
static bool drops_fnop(const tc_assembler *as)
{
    return as->allowed.optimizations && strcmp(as->halves[0]->mnemonic->name, "rpt") == 0 &&
           as->halves[1]->bare_name && strcmp(as->halves[1]->bare_name, "fnop") == 0 &&
           as->section->size_bytes % TC_ASM_BUNDLE_BYTES;
}

bool tc_asm_close_bundle(tc_assembler *as)
{
    if (!as->is_in_bundle)
        return tc_asm_fail(as, as->name, "this '}' has no '{' before it");
    if (as->n_halves != TC_COUNT(as->halves))
        return tc_asm_fail_at(as->err, as->bundle_place,
                              "this bundle has %s; it needs a main one and then an aux one, for "
                              "which 'nop' and 'fnop' can stand",
                              as->n_halves ? "only one instruction" : "no instruction");
    as->is_in_bundle = false;
    as->halves[0]->starts_bundle = !drops_fnop(as);
    return tc_asm_emit_instruction(as, as->halves[0]) &&
           (!as->halves[0]->starts_bundle || tc_asm_emit_instruction(as, as->halves[1]));
}

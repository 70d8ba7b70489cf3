/* Tests each form in stages. When none passes them all, the furthest stage that any reached says
 * what is wrong. */
#include "engine/isa/assembler/match.h"

#include "engine/ipu/registers.h"
#include "engine/isa/assembler/complain.h"
#include "engine/isa/assembler/spell.h"

#include <inttypes.h>
#include <string.h>
#include <tilecheck/amp_flags.h>

enum { ADDRESS_BITS = 21, LINKED_BITS_MIN = 16 };

typedef enum { COUNT, KIND, SUFFIX, RANGE, DEVICE, CONTEXT, FITS } stage;

typedef struct {
    stage failed;
    size_t operand;
} verdict;

typedef struct {
    int64_t min, max, step;
} range;

tc_broadcast tc_asm_broadcast_for(const tc_asm_operand *given, const tc_operand *wanted)
{
    static const tc_broadcast twins[] = {[TC_BROADCAST_WORD] = TC_BROADCAST_LOWER,
                                         [TC_BROADCAST_LOWER] = TC_BROADCAST_WORD,
                                         [TC_BROADCAST_UPPER] = TC_WHOLE};
    if (wanted->broadcasts >> given->broadcast & 1)
        return given->broadcast;
    return wanted->broadcasts >> twins[given->broadcast] & 1 ? twins[given->broadcast] : TC_WHOLE;
}

static bool has_kind(const tc_asm_operand *given, const tc_operand *wanted)
{
    if (!given->n_registers || !tc_operand_is_register(wanted))
        return !given->n_registers && !tc_operand_is_register(wanted);
    if ((given->first_register >= TC_A0) != (wanted->kind == TC_OPERAND_A))
        return false;
    return given->broadcast ? tc_asm_broadcast_for(given, wanted) != TC_WHOLE
                            : given->n_registers == wanted->size;
}

static bool has_suffix(const tc_asm_operand *given, const tc_operand *wanted)
{
    return strcmp(given->suffix ? given->suffix : "", wanted->suffix ? wanted->suffix : "") == 0;
}

static range range_of(const tc_operand *wanted)
{
    const int64_t span = INT64_C(1) << wanted->size;
    switch (wanted->kind) {
    case TC_OPERAND_SIMM:
        return (range){-span / 2, span / 2 - 1, 1};
    case TC_OPERAND_IMMZ:
        return (range){INT32_MIN, UINT32_MAX, (INT64_C(1) << 32) / span};
    case TC_OPERAND_TARGET:
        return (range){0, (1 << ADDRESS_BITS) - 1, TC_ASM_INSTRUCTION_BYTES};
    case TC_OPERAND_CSR:
        return (range){0, TC_CSR_UPPER - 1, 1};
    case TC_OPERAND_FLAGS:
        return (range){0, TSLIC_F32_1x4_W3_P1, 1}; /* the greatest of them */
    default:
        return (range){0, span - 1, 1};
    }
}

static bool is_in_range(const tc_asm_operand *given, const tc_operand *wanted)
{
    if (given->n_registers)
        return true;
    if (given->value.symbol)
        return wanted->kind == TC_OPERAND_TARGET ||
               (wanted->kind == TC_OPERAND_ZIMM && wanted->size >= LINKED_BITS_MIN);
    const range allowed = range_of(wanted);
    const int64_t number = given->value.number;
    return number >= allowed.min && number <= allowed.max && number % allowed.step == 0;
}

static verdict judge(const tc_asm_instruction *instruction, const tc_form *form,
                     const tc_device *device)
{
    static bool (*const tests[])(const tc_asm_operand *, const tc_operand *) = {
        [KIND] = has_kind, [SUFFIX] = has_suffix, [RANGE] = is_in_range};
    if (instruction->n_operands != tc_form_count_operands(form))
        return (verdict){COUNT, 0};
    for (stage test = KIND; test <= RANGE; test++)
        for (size_t i = 0; i < instruction->n_operands; i++)
            if (!tests[test](&instruction->operands[i], &form->operands[i]))
                return (verdict){test, i};
    if (!tc_flags_fit_device(form->flags, device))
        return (verdict){DEVICE, 0};
    const uint32_t context = instruction->is_supervisor ? TC_ON_SUPERVISOR : TC_ON_WORKER;
    return (verdict){instruction->is_for_both || form->flags & context ? FITS : CONTEXT, 0};
}

static tc_phrase list_forms(const tc_asm_mnemonic *mnemonic)
{
    tc_phrase list = {0};
    for (size_t i = 0; i < mnemonic->n_forms; i++)
        tc_phrase_add(&list, "%s'%s'", tc_phrase_or(i, mnemonic->n_forms),
                      tc_asm_spell_form(&mnemonic->forms[i]).text);
    return list;
}

static tc_phrase list_ranges(const tc_asm_instruction *instruction, const tc_device *device,
                             size_t operand)
{
    const tc_asm_mnemonic *mnemonic = instruction->mnemonic;
    tc_phrase list = {0}, last = {0};
    for (const tc_form *form = mnemonic->forms; form < mnemonic->forms + mnemonic->n_forms;
         form++) {
        const verdict found = judge(instruction, form, device);
        if (found.failed != RANGE || found.operand != operand)
            continue;
        const tc_operand *wanted = &form->operands[operand];
        const range allowed = range_of(wanted);
        const bool is_negated = instruction->operands[operand].is_negated;
        tc_phrase one = {0};
        if (wanted->kind == TC_OPERAND_IMMZ)
            tc_phrase_add(&one, "a word with only its top %u bits set", wanted->size);
        else
            tc_phrase_add(
                &one, "%sfrom %" PRId64 " to %" PRId64, allowed.step > 1 ? "a multiple of 4 " : "",
                is_negated ? -allowed.max : allowed.min, is_negated ? -allowed.min : allowed.max);
        if (strcmp(one.text, last.text) != 0)
            tc_phrase_add(&list, "%s%s", list.text[0] ? ", or " : "", one.text);
        last = one;
    }
    return list;
}

static void refuse_operand(const tc_asm_instruction *instruction, const tc_form *nearest,
                           verdict why, const tc_device *device, tc_error *err)
{
    const tc_asm_operand *given = &instruction->operands[why.operand];
    const tc_code_place place = tc_asm_at_column(instruction->place, given->col);
    const char *name = nearest->name, *suffix = nearest->operands[why.operand].suffix;
    if (why.failed == KIND && given->value.symbol && !given->value.symbol->section)
        tc_asm_complain(err, place,
                        "operand %zu of '%s' must be a register, but '%.200s' is not one; a "
                        "register starts with '$', as in '$m0'",
                        why.operand + 1, name, given->value.symbol->name);
    else if (why.failed == KIND)
        tc_asm_complain(err, place, "operand %zu of '%s' cannot be %s; it takes %s",
                        why.operand + 1, name,
                        given->n_registers ? tc_asm_spell_register(given).text : "a number",
                        list_forms(instruction->mnemonic).text);
    else if (why.failed == SUFFIX && suffix)
        tc_asm_complain(err, place, "'%s' changes this register, so write '%s' after it", name,
                        suffix);
    else if (why.failed == SUFFIX)
        tc_asm_complain(err, place, "'%s' takes no '%s' after this register; it takes %s", name,
                        given->suffix, list_forms(instruction->mnemonic).text);
    else if (given->value.symbol)
        tc_asm_complain(err, place, "this operand of '%s' must be a number, but '%.200s' is %s",
                        name, given->value.symbol->name,
                        given->value.symbol->section
                            ? "an address; load it with 'setzi'"
                            : "not defined; define it with #define or '.equ'");
    else
        tc_asm_complain(err, place, "%" PRId64 " is out of range for '%s'; it must be %s%s",
                        given->is_negated ? -given->value.number : given->value.number,
                        given->is_negated ? "sub" : name,
                        list_ranges(instruction, device, why.operand).text,
                        strcmp(name, "setzi") == 0 ? ", and 'ldconst' sets any word" : "");
}

static void refuse(const tc_asm_instruction *instruction, const tc_form *nearest, verdict why,
                   const tc_device *device, tc_error *err)
{
    const tc_code_place place = instruction->place;
    const tc_phrase operands = tc_asm_spell_form(nearest);
    if (why.failed == COUNT)
        tc_asm_complain(err, place, "'%s' has no form with %zu operand%s; it takes %s",
                        nearest->name, instruction->n_operands, tc_plural(instruction->n_operands),
                        list_forms(instruction->mnemonic).text);
    else if (why.failed == DEVICE)
        tc_asm_complain(err, place, "there is no instruction '%s %s' on %s; %s has it",
                        nearest->name, operands.text, device->name,
                        nearest->flags & TC_IPU21_ONLY ? "ipu21" : "ipu2");
    else if (why.failed == CONTEXT)
        tc_asm_complain(err, place, "only %s can run '%s %s', but this code is under '%s'",
                        instruction->is_supervisor ? "a worker" : "the supervisor", nearest->name,
                        operands.text, instruction->is_supervisor ? ".supervisor" : ".worker");
    else
        refuse_operand(instruction, nearest, why, device, err);
}

const tc_form *tc_asm_match(const tc_asm_instruction *instruction, const tc_device *device,
                            tc_error *err)
{
    const tc_asm_mnemonic *mnemonic = instruction->mnemonic;
    const tc_form *nearest = mnemonic->forms;
    verdict best = {COUNT, 0};
    for (const tc_form *form = nearest; form < mnemonic->forms + mnemonic->n_forms; form++) {
        const verdict found = judge(instruction, form, device);
        if (found.failed == FITS)
            return form;
        if (found.failed > best.failed ||
            (found.failed == best.failed && found.operand > best.operand)) {
            best = found;
            nearest = form;
        }
    }
    refuse(instruction, nearest, best, device, err);
    return NULL;
}

/* The one spelling of each operand. */
#include "engine/isa/assembler/spell.h"

#include "engine/ipu/registers.h"
#include "engine/isa/assembler/register.h"
#include "engine/isa/code/flag_names.h"

#include <inttypes.h>

static void add_kind(tc_phrase *text, const tc_operand *operand)
{
    static const char *const kinds[] = {
        [TC_OPERAND_M] = "$m",      [TC_OPERAND_A] = "$a",       [TC_OPERAND_ZIMM] = "zimm",
        [TC_OPERAND_SIMM] = "simm", [TC_OPERAND_IMMZ] = "immz",  [TC_OPERAND_TARGET] = "label",
        [TC_OPERAND_CSR] = "$CSR",  [TC_OPERAND_FLAGS] = "flags"};
    tc_phrase_add(text, "%s", kinds[operand->kind]);
    if (tc_operand_is_register(operand) ? operand->size > 1 : operand->size > 0)
        tc_phrase_add(text, tc_operand_is_register(operand) ? "[%u]" : "%u", operand->size);
    tc_phrase_add(text, "%s", operand->suffix ? operand->suffix : "");
    for (size_t i = TC_BROADCAST_WORD; i < TC_COUNT(tc_asm_broadcast_names); i++)
        if (operand->broadcasts >> i & 1)
            tc_phrase_add(text, " or $a%s", tc_asm_broadcast_names[i]);
}

tc_phrase tc_asm_spell_form(const tc_form *form)
{
    tc_phrase text = {0};
    for (size_t i = 0; i < tc_form_count_operands(form); i++) {
        tc_phrase_add(&text, "%s", i ? ", " : "");
        add_kind(&text, &form->operands[i]);
    }
    return text;
}

tc_phrase tc_asm_spell_register(const tc_asm_operand *operand)
{
    tc_phrase text = {0};
    const unsigned first = operand->first_register, index = first % TC_A0;
    if (operand->n_registers == 1)
        tc_phrase_add(&text, "%s%s", tc_register_names[first],
                      tc_asm_broadcast_names[operand->broadcast]);
    else if (first == TC_AZEROS)
        tc_phrase_add(&text, "$azeros");
    else
        tc_phrase_add(&text, "$%c%u:%u", first < TC_A0 ? 'm' : 'a', index,
                      index + operand->n_registers - 1);
    tc_phrase_add(&text, "%s", operand->suffix ? operand->suffix : "");
    return text;
}

static void add_value(tc_phrase *text, const tc_asm_instruction *instruction, size_t index)
{
    const tc_asm_value value = instruction->operands[index].value;
    const tc_form *form = instruction->form;
    const tc_csr csr =
        form->operands[index].kind != TC_OPERAND_CSR
            ? TC_CSR_COUNT
            : tc_csr_find((uint32_t)value.number + (form->flags & TC_AUX ? TC_CSR_UPPER : 0),
                          instruction->is_supervisor ? TC_ON_SUPERVISOR : TC_ON_WORKER);
    if (value.symbol) {
        const char *direction = instruction->operands[index].is_ahead ? "f" : "b";
        tc_phrase_add(text, "%s%s", value.symbol->name, value.symbol->is_numeric ? direction : "");
        if (value.number)
            tc_phrase_add(text, "%+" PRId64, value.number);
    } else if (csr != TC_CSR_COUNT) {
        tc_phrase_add(text, "$%s", tc_csrs[csr].name);
    } else if (form->operands[index].kind == TC_OPERAND_FLAGS &&
               tc_flag_name((uint32_t)value.number).text[0]) {
        tc_phrase_add(text, "%s", tc_flag_name((uint32_t)value.number).text);
    } else if (value.number > 4095 || form->operands[index].kind == TC_OPERAND_IMMZ) {
        tc_phrase_add(text, "0x%" PRIx32, (uint32_t)value.number);
    } else {
        tc_phrase_add(text, "%" PRId64, value.number);
    }
}

tc_phrase tc_asm_spell_instruction(const tc_asm_instruction *instruction)
{
    tc_phrase text = {0};
    if (instruction->bare_name || !instruction->form) {
        tc_phrase_add(&text, "%s", instruction->bare_name ? instruction->bare_name : "(data)");
        return text;
    }
    tc_phrase_add(&text, "%s", instruction->form->name);
    for (size_t i = 0; i < instruction->n_operands; i++) {
        tc_phrase_add(&text, i ? ", " : " ");
        if (instruction->operands[i].n_registers)
            tc_phrase_add(&text, "%s", tc_asm_spell_register(&instruction->operands[i]).text);
        else
            add_value(&text, instruction, i);
    }
    return text;
}

/* Leaves the object with no pointer into the assembler's scratch memory. */
#include "engine/isa/assembler/finish.h"

#include "engine/isa/assembler/data.h"
#include "engine/isa/assembler/evaluate.h"
#include "engine/isa/assembler/match.h"
#include "engine/isa/assembler/rules.h"

static bool settle(tc_asm_expression **expression, tc_code_place place, tc_asm_value *value,
                   tc_error *err)
{
    if (*expression && !tc_asm_evaluate(*expression, place, value, err))
        return false;
    *expression = NULL;
    return true;
}

static bool finish_instruction(const tc_assembler *as, tc_asm_instruction *instruction,
                               size_t index)
{
    if (!instruction->mnemonic)
        return true;
    for (size_t i = 0; i < instruction->n_operands; i++) {
        tc_asm_operand *operand = &instruction->operands[i];
        if (!settle(&operand->expression, tc_asm_at_column(instruction->place, operand->col),
                    &operand->value, as->err))
            return false;
        operand->is_ahead = operand->value.symbol &&
                            operand->value.symbol->offset > index * TC_ASM_INSTRUCTION_BYTES;
    }
    const tc_form *form = instruction->form =
        tc_asm_match(instruction, as->object->device, as->err);
    for (size_t i = 0; form && i < instruction->n_operands; i++)
        instruction->operands[i].broadcast =
            tc_asm_broadcast_for(&instruction->operands[i], &form->operands[i]);
    return form != NULL;
}

static bool finish_section(const tc_assembler *as, tc_asm_section *section)
{
    for (size_t i = 0; i < section->n_patches; i++) {
        tc_asm_patch *patch = &section->patches[i];
        if (!settle(&patch->expression, patch->place, &patch->value, as->err) ||
            (!patch->value.symbol &&
             !tc_asm_patch_apply(patch, patch->value.number, NULL, as->err)))
            return false;
    }
    for (size_t i = 0; i < tc_asm_count_instructions(section); i++)
        if (!finish_instruction(as, section->instructions[i], i))
            return false;
    return tc_asm_check_code(section, as->allowed, as->err);
}

static bool finish_stack_size(const tc_assembler *as, tc_asm_stack_size *size)
{
    const tc_device *device = as->object->device;
    if (!settle(&size->expression, size->place, &size->bytes, as->err))
        return false;
    if (size->bytes.symbol)
        return tc_asm_fail_at(as->err, size->place,
                              "a stack size must be a number, but '%.200s' is not defined as one",
                              size->bytes.symbol->name);
    const uint32_t max_bytes = device->end_address - device->first_address;
    if (size->bytes.number < 0 || size->bytes.number > max_bytes)
        return tc_asm_fail_at(as->err, size->place, "a stack size must be from 0 to %u bytes",
                              (unsigned)max_bytes);
    const tc_asm_symbol *symbol = tc_asm_names_get(&as->symbols, tc_asm_word_of(size->where));
    tc_asm_value label = {symbol, 0};
    if (symbol && symbol->kind == TC_ASM_VARIABLE)
        label = symbol->value;
    size->is_for_section = !label.symbol || !label.symbol->section;
    size->section = size->is_for_section
                        ? tc_asm_names_get(&as->sections, tc_asm_word_of(size->where))
                        : label.symbol->section;
    if (!size->section || !size->section->is_code)
        return tc_asm_fail_at(as->err, size->place,
                              "this declares the stack of '%.200s', but the file has no label or "
                              "section of code with that name",
                              size->where);
    size->offset = size->is_for_section ? 0 : label.symbol->offset + (uint32_t)label.number;
    return true;
}

bool tc_asm_finish(tc_assembler *as)
{
    const struct tc_object *object = as->object;
    for (size_t i = 0; i < object->n_symbols; i++) {
        tc_asm_symbol *symbol = object->symbols[i];
        if (!settle(&symbol->expression, symbol->place, &symbol->value, as->err))
            return false;
    }
    for (size_t i = 0; i < object->n_sections; i++)
        if (!finish_section(as, object->sections[i]))
            return false;
    for (size_t i = 0; i < object->n_stack_sizes; i++)
        if (!finish_stack_size(as, &object->stack_sizes[i]))
            return false;
    return true;
}

/* Refuses what the hardware cannot issue. */
#include "engine/isa/assembler/rules.h"

#include "engine/ipu/registers.h"
#include "engine/isa/assembler/complain.h"

#include <string.h>

/* Adds the registers that an instruction writes to *written. Writing one again is an error, even
 * if it ignores writes (section 3.2 of the ISA manual). */
static bool check_destinations(const tc_asm_instruction *instruction, uint32_t *written,
                               tc_error *err)
{
    const uint32_t by_other_half = *written;
    for (size_t i = 0; instruction->form && i < instruction->n_operands; i++) {
        const tc_asm_operand *operand = &instruction->operands[i];
        if (!(instruction->form->operands[i].use & TC_WRITES))
            continue;
        for (uint32_t k = 0; k < operand->n_registers; k++) {
            const uint32_t number = operand->first_register + k, bit = UINT32_C(1) << number;
            if (*written & bit)
                return tc_asm_fail_at(err, tc_asm_at_column(instruction->place, operand->col),
                                      "%s the same register, %s; give one of them another",
                                      by_other_half & bit
                                          ? "both halves of this bundle write"
                                          : "two operands of this instruction write",
                                      tc_register_names[number]);
            *written |= bit;
        }
    }
    return true;
}

/* The operand that names a CSR holds only the low byte of its index. */
static bool check_csr(const tc_asm_instruction *instruction, tc_error *err)
{
    for (size_t i = 0; instruction->form && i < instruction->n_operands; i++) {
        const tc_csr_info *csr = instruction->operands[i].csr;
        const bool is_aux = instruction->form->flags & TC_AUX;
        if (csr && instruction->form->operands[i].kind == TC_OPERAND_CSR &&
            is_aux != (csr->index >= TC_CSR_UPPER))
            return tc_asm_fail_at(
                err, tc_asm_at_column(instruction->place, instruction->operands[i].col),
                "'%s' cannot reach $%s; use %s", instruction->form->name, csr->name,
                is_aux ? "'get' or 'put', with a main register"
                       : "'uget' or 'uput', with an aux register");
    }
    return true;
}

static bool check_bundle(tc_asm_instruction *halves[2], bool may_optimize, tc_error *err)
{
    const bool is_reversed = halves[0]->form->flags & TC_AUX && !(halves[1]->form->flags & TC_AUX);
    if (is_reversed && may_optimize) {
        const tc_asm_instruction aux = *halves[0];
        *halves[0] = *halves[1];
        *halves[1] = aux;
        halves[0]->starts_bundle = true;
        halves[1]->starts_bundle = false;
    } else if (is_reversed) {
        return tc_asm_fail_at(err, halves[0]->place,
                              "this bundle has its aux instruction first; swap the two, as in "
                              "{main; aux}");
    }
    for (size_t i = 0; i < 2; i++) {
        const tc_form *form = halves[i]->form;
        const char *name = halves[i]->bare_name ? halves[i]->bare_name : halves[i]->mnemonic->name;
        if (form->flags & TC_SOLO)
            return tc_asm_fail_at(err, halves[i]->place,
                                  "'%s' cannot co-issue; take it out of the bundle", name);
        if ((form->flags & TC_AUX ? 1 : 0) != i)
            return tc_asm_fail_at(
                err, halves[i]->place,
                "this bundle cannot co-issue: its %s half must be %s instruction, "
                "but this '%s' runs on the %s pipeline",
                i ? "second" : "first", i ? "an aux" : "a main", name, i ? "main" : "aux");
    }
    return true;
}

static bool check_body(const tc_asm_section *section, const tc_asm_instruction *rpt, size_t first,
                       tc_error *err)
{
    const size_t n_bundles = (size_t)rpt->operands[1].value.number + 1;
    const unsigned line = rpt->place.at.line;
    for (size_t i = first; i < first + 2 * n_bundles; i++) {
        if (i >= tc_asm_count_instructions(section))
            return tc_asm_fail_at(err, rpt->place,
                                  "this 'rpt' has a body of %zu bundle%s, but the section ends "
                                  "sooner; its last operand is the number of bundles minus 1",
                                  n_bundles, tc_plural(n_bundles));
        const tc_asm_instruction *it = section->instructions[i];
        if ((i - first) % 2 == 0 && !it->starts_bundle)
            return tc_asm_fail_at(err, it->place,
                                  "the body of the 'rpt' on line %u is %zu bundle%s, but this is "
                                  "not a bundle; pair it with 'nop' or 'fnop', or check that the "
                                  "last operand of 'rpt' is the number of bundles minus 1",
                                  line, n_bundles, tc_plural(n_bundles));
        if (it->form->flags & (TC_CONTROL | TC_SYSTEM))
            return tc_asm_fail_at(err, it->place,
                                  "'%s' is a %s instruction, so it cannot be in the body of the "
                                  "'rpt' on line %u; move it out, or loop with 'brnzdec'",
                                  it->form->name,
                                  it->form->flags & TC_CONTROL ? "control" : "system", line);
    }
    return true;
}

static bool check_repeat(tc_asm_section *section, size_t index, tc_asm_allowances allowed,
                         tc_error *err)
{
    const tc_asm_instruction *rpt = section->instructions[index];
    const size_t first = index + 1 + rpt->starts_bundle;
    if (allowed.optimizations)
        section->align_bytes = TC_MAX(section->align_bytes, TC_ASM_BUNDLE_BYTES);
    if (allowed.invalid_repeat)
        return true;
    if (rpt->operands[1].value.symbol)
        return tc_asm_fail_at(err, tc_asm_at_column(rpt->place, rpt->operands[1].col),
                              "the last operand of 'rpt' is the number of bundles minus 1, not an "
                              "address; write it as (END - START) / 8 - 1");
    if (section->align_bytes < TC_ASM_BUNDLE_BYTES)
        return tc_asm_fail_at(err, rpt->place,
                              "the body of this 'rpt' must be aligned to 8 bytes, but its section "
                              "is not; write '.align 8' at the start of the section");
    if (first % 2)
        return tc_asm_fail_at(err, rpt->place,
                              "the body of this 'rpt' is not aligned to 8 bytes; %s",
                              rpt->starts_bundle ? "put a 'nop' before the bundle"
                                                 : "write it as {rpt ...; fnop}, or put a 'nop' "
                                                   "before it");
    return check_body(section, rpt, first, err);
}

bool tc_asm_check_code(tc_asm_section *section, tc_asm_allowances allowed, tc_error *err)
{
    tc_asm_instruction **code = section->instructions;
    uint32_t written = 0;
    for (size_t i = 0; i < tc_asm_count_instructions(section); i++) {
        if (code[i]->starts_bundle && !check_bundle(code + i, allowed.optimizations, err))
            return false;
        if (!check_destinations(code[i], &written, err) || !check_csr(code[i], err))
            return false;
        if (code[i]->form && strcmp(code[i]->form->name, "rpt") == 0 &&
            !check_repeat(section, i, allowed, err))
            return false;
        written = code[i]->starts_bundle ? written : 0;
    }
    return true;
}

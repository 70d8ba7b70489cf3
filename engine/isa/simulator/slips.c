/* Finds misuses of $mworker_base and $mvertex_base. */
#include "engine/isa/simulator/slips.h"

static void note_slip(const tc_linked_instruction *instruction, bool is_supervisors,
                      tc_findings *findings)
{
    const tc_loc at = instruction->place.at;
    const tc_kind kind = tc_findings_hazard(findings, TC_BAD_INSTRUCTION);
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++) {
        const tc_operand *operand = &instruction->form->operands[i];
        const uint32_t number = instruction->operands[i];
        if (operand->kind != TC_OPERAND_M ||
            (number != TC_MWORKER_BASE && number != TC_MVERTEX_BASE))
            continue;
        if (operand->use & TC_WRITES)
            tc_findings_add(findings, kind,
                            "%s:%u writes to $m%u, which is %s and ignores writes; use $m0 to $m11",
                            at.file, at.line, (unsigned)number, tc_register_names[number]);
        else if (is_supervisors)
            tc_findings_add(
                findings, kind,
                "the supervisor at %s:%u reads %s, which is 0 in a supervisor; its state's "
                "address is in $m0, and it must end with `br $lr` before any worker's code",
                at.file, at.line, tc_register_names[number]);
    }
}

void tc_slips_note(const tc_recorder *recorder, tc_findings *findings)
{
    for (size_t line = 0; line < recorder->n_lines; line++) {
        const uint32_t place = recorder->places[line];
        note_slip(&recorder->decoded->linked->instructions[place],
                  recorder->tallies[place].supervisors_count > 0, findings);
    }
}

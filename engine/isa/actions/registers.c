/* Finds the registers that inline assembly, or a function in assembly, changes without the right
 * to. Before it runs, each register that it is not given gets a value that nothing would compute.
 */
#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"

void tc_registers_spoil(tc_core *core, uint32_t set)
{
    for (; set; set &= set - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(set);
        tc_slot_to_register(
            core, number,
            (tc_kept_word){tc_unwritten_register(number), .origin = {TC_FROM_REGISTER, number, 0}});
    }
}

static uint32_t registers_taken(const tc_action *action)
{
    uint32_t set = 0;
    for (size_t i = 0; i < action->n_taken; i++)
        set |= 1u << action->taken[i].in_register;
    return set;
}

void tc_do_watch(tc_core *core, const tc_op *op, const tc_action *action)
{
    tc_registers_spoil(core, TC_WRITABLE_REGISTERS & ~registers_taken(action));
    op->execute(core, op);
}

static bool holds(const tc_core *core, size_t number, tc_word word)
{
    return core->registers[number].bits == word.bits &&
           core->registers[number].unknown == word.unknown;
}

static uint32_t find_changed(const tc_core *core, const tc_action *action)
{
    uint32_t changed = 0;
    for (size_t i = 0; i < action->n_taken; i++)
        if (!holds(core, action->taken[i].in_register, tc_taken(core, action, i).word))
            changed |= 1u << action->taken[i].in_register;
    for (uint32_t left = TC_WRITABLE_REGISTERS & ~registers_taken(action); left; left &= left - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(left);
        if (!holds(core, number, tc_unwritten_register(number)))
            changed |= 1u << number;
    }
    return changed & ~action->number;
}

static bool writes(const tc_linked_instruction *instruction, uint32_t number)
{
    for (size_t i = 0; instruction->form && i < TC_OPERANDS_MAX; i++)
        if (instruction->form->operands[i].use & TC_WRITES &&
            number - instruction->operands[i] < instruction->form->operands[i].size)
            return true;
    return false;
}

/* The statement's first instruction that writes a register. If there is none, something that it
 * called did. */
static uint32_t find_writer(const tc_linked *linked, uint32_t check, uint32_t number)
{
    uint32_t writer = check;
    for (uint32_t place = check; place-- > 0 && !linked->instructions[place].action;)
        if (writes(&linked->instructions[place], number))
            writer = place;
    return writer;
}

static const char *advise(const tc_action *action, uint32_t number)
{
    if (number == TC_SP)
        return "which is $sp, and does not restore it";
    return registers_taken(action) >> number & 1
               ? "which holds an operand that the asm statement declares only as an input; declare "
                 "that operand with \"+r\", among the outputs"
               : "which the asm statement does not declare; add it to the statement's clobbers, or "
                 "the compiler may keep something else there";
}

static tc_phrase list_registers(uint32_t set)
{
    tc_phrase list = {""};
    for (; set; set &= set - 1)
        tc_phrase_add(&list, "%s%s",
                      !list.text[0]     ? ""
                      : set & (set - 1) ? ", "
                                        : " and ",
                      tc_register_names[__builtin_ctz(set)]);
    return list;
}

void tc_do_check_inline(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_linked *linked = core->tile->linked;
    for (uint32_t changed = find_changed(core, action); changed;) {
        const uint32_t number = (uint32_t)__builtin_ctz(changed);
        const tc_op writer = {.place = find_writer(linked, op->place, number)};
        uint32_t together = 0;
        for (uint32_t other = number; other < TC_REGISTER_COUNT; other++)
            if (changed >> other & 1 && find_writer(linked, op->place, other) == writer.place &&
                advise(action, other) == advise(action, number))
                together |= 1u << other;
        tc_core_report(core, &writer, TC_UNDECLARED_CLOBBER, TC_NO_ADDRESS, "changes %s, %s",
                       list_registers(together).text, advise(action, number));
        changed &= ~together;
    }
}

void tc_do_check_call(tc_core *core, const tc_op *op, const tc_action *action)
{
    const uint32_t changed = find_changed(core, action);
    if (changed)
        tc_core_report(core, op, TC_BAD_RETURN, TC_NO_ADDRESS,
                       "calls %s, which returns without restoring %s; a function must preserve "
                       "$m7 to $m9, $sp, $a6 and $a7",
                       action->text, list_registers(changed).text);
}

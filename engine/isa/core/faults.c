/* Passes an instruction's faults to the checker, which adds the context, the line and the cycle. */
#include "engine/isa/core/faults.h"

#include "engine/check/fault.h"
#include "engine/isa/core/tile_run.h"

bool tc_core_repeats(tc_core *core, const tc_op *op, tc_kind kind, int64_t address)
{
    return tc_fault_repeat(&core->context, kind, core->tile->first_site + op->place, address);
}

void tc_core_report(tc_core *core, const tc_op *op, tc_kind kind, int64_t address, const char *fmt,
                    ...)
{
    if (tc_core_repeats(core, op, kind, address))
        return;
    char what[1200];
    va_list args;
    va_start(args, fmt);
    vsnprintf(what, sizeof what, fmt, args);
    va_end(args);
    tc_fault_report(&core->context, kind, core->tile->first_site + op->place, address, what);
}

void tc_core_stop(tc_core *core)
{
    core->mode = TC_IDLE;
    core->tile->was_stopped = true;
}

void tc_core_refuse(tc_core *core, const tc_op *op, const char *why)
{
    if (!core->tile->was_stopped)
        tc_core_report(core, op, TC_BAD_INSTRUCTION, TC_NO_ADDRESS, "%s; the kernel was stopped",
                       why);
    tc_core_stop(core);
}

static tc_phrase name_sources(const tc_core *core, const tc_op *op)
{
    const bool is_compiled = core->tile->linked->instructions[op->place].action != NULL;
    tc_phrase list = {""};
    for (uint32_t read = tc_op_registers(op, TC_READS); read; read &= read - 1) {
        const int number = __builtin_ctz(read);
        tc_phrase_add(&list, "%s%s = 0x%08x", list.text[0] ? ", " : ", with ",
                      is_compiled ? "an operand" : tc_register_names[number],
                      (unsigned)core->registers[number].bits);
    }
    return list;
}

void tc_core_raise(tc_core *core, const tc_op *op, uint32_t flags)
{
    core->csrs[TC_CSR_FP_STS].bits |= flags;
    const uint32_t trapped = flags & core->csrs[TC_CSR_FP_CTL].bits;
    if (!trapped || tc_core_repeats(core, op, TC_FP_EXCEPTION, TC_NO_ADDRESS))
        return;
    /* Under NANOO an overflow is also invalid, and the overflow is the cause. */
    tc_core_report(core, op, TC_FP_EXCEPTION, TC_NO_ADDRESS, "traps on %s%s",
                   flags & TC_FP_OVERFLOW    ? "overflow"
                   : trapped & TC_FP_INVALID ? "an invalid operation"
                                             : "division by zero",
                   name_sources(core, op).text);
}

static void add_once(tc_core *core, tc_kind kind, const char *text)
{
    tc_tile_run *tile = core->tile;
    for (size_t i = 0; i < tile->n_notes; i++)
        if (tile->notes[i] == text)
            return;
    if (tile->n_notes < TC_COUNT(tile->notes))
        tile->notes[tile->n_notes++] = text;
    tc_findings_add(tile->turn->program->findings, kind, "%s", text);
}

void tc_core_note(tc_core *core, const char *text)
{
    add_once(core, TC_NOTE, text);
}

void tc_core_note_hazard(tc_core *core, tc_kind if_strict, const char *text)
{
    add_once(core, tc_findings_hazard(core->tile->turn->program->findings, if_strict), text);
}

void tc_core_use_quarter_settings(tc_core *core, uint32_t settings)
{
    if (core->unset_quarter_settings & settings)
        tc_core_note_hazard(
            core, TC_UNINITIALISED_READ,
            "an instruction on quarters used a format or a scale that the vertex had "
            "not set; here they start as 0, but on a card $FP_INFMT and $FP_ISCL may "
            "hold what an earlier vertex left");
}

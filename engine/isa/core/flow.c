/* Vets the target of a jump, and charges for it. */
#include "engine/isa/core/flow.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/life.h"

#include <inttypes.h>

bool tc_flow_find_place(tc_core *core, const tc_op *op, uint32_t address, const char *verb,
                        uint32_t *place)
{
    const tc_linked *linked = core->tile->linked;
    *place = (address - linked->code_address) / 4;
    const char *fault = *place >= linked->n_instructions ? "is outside the code"
                        : address % 4                    ? "is not a multiple of 4"
                        : *place && linked->instructions[*place - 1].starts_bundle
                            ? "is the second half of a bundle"
                            : NULL;
    if (!fault)
        return true;
    tc_phrase why = {""};
    tc_phrase_add(&why, "%s 0x%" PRIx32 ", which %s", verb, address, fault);
    tc_core_refuse(core, op, why.text);
    return false;
}

void tc_flow_jump(tc_core *core, const tc_op *op, uint32_t address)
{
    const bool is_supervisor = core->mode == TC_SUPERVISING;
    uint32_t place;
    if (is_supervisor && address == tc_life_return_address(core->tile))
        tc_life_return(core, op);
    else if (tc_flow_find_place(core, op, address, "jumps to", &place))
        core->next_place = place;
    else
        return;
    /* Instructions are fetched eight aligned bytes at a time, so such a bundle needs two fetches.
     */
    if (is_supervisor)
        core->stall_cycles += TC_SUPERVISOR_LATENCY - 1;
    else if (address % 8 && core->tile->linked->instructions[core->next_place].starts_bundle)
        core->stall_cycles += TC_WORKERS_MAX;
}

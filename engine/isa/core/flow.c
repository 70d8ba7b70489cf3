/* Vets the target of a jump, and charges for it. */
#include "engine/isa/core/flow.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/life.h"
#include "engine/isa/core/row_jump.h"

#include <inttypes.h>

static uint32_t place_of(const tc_linked *linked, uint32_t address)
{
    return (address - linked->code_address) / 4;
}

/* Why no context can go to an address, or NULL. */
static const char *find_fault(const tc_linked *linked, uint32_t address)
{
    const uint32_t place = place_of(linked, address);
    if (place >= linked->n_instructions)
        return "is outside the code";
    if (address % 4)
        return "is not a multiple of 4";
    return place && linked->instructions[place - 1].starts_bundle ? "is the second half of a bundle"
                                                                  : NULL;
}

/* Instructions are fetched eight aligned bytes at a time. */
static bool needs_two_fetches(const tc_linked *linked, uint32_t address)
{
    return address % 8 && linked->instructions[place_of(linked, address)].starts_bundle;
}

uint32_t tc_flow_plain_target(const tc_linked *linked, uint32_t address)
{
    return find_fault(linked, address) || needs_two_fetches(linked, address)
               ? 0
               : place_of(linked, address);
}

bool tc_flow_find_place(tc_core *core, const tc_op *op, uint32_t address, const char *verb,
                        uint32_t *place)
{
    const char *fault = find_fault(core->tile->linked, address);
    if (!fault) {
        *place = place_of(core->tile->linked, address);
        return true;
    }
    tc_phrase why = {""};
    tc_phrase_add(&why, "%s 0x%" PRIx32 ", which %s", verb, address, fault);
    tc_core_refuse(core, op, why.text);
    return false;
}

void tc_flow_jump(tc_core *core, const tc_op *op, uint32_t address)
{
    if (core->mode == TC_SUPERVISING) {
        core->stall_cycles = TC_SUPERVISOR_LATENCY - 1;
        if (address == tc_life_return_address(core->tile))
            tc_life_return(core, op);
        else if (core->tile->turn->vertex->row_call)
            tc_row_jump_watch(core, op, address);
    }
    if (core->mode == TC_IDLE || !tc_flow_find_place(core, op, address, "jumps to", &core->place))
        return;
    core->mode = TC_JUMPING;
    if (needs_two_fetches(core->tile->linked, address))
        core->stall_cycles = TC_WORKERS_MAX;
}

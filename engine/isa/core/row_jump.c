/* Vets the registers that a row depends on, and hands them to the exchange. */
#include "engine/isa/core/row_jump.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/life.h"

#include <inttypes.h>

static uint32_t place_of(const tc_tile_run *tile, uint32_t address)
{
    return (address - tile->linked->code_address) / 4;
}

static bool is_in_code(const tc_tile_run *tile, uint32_t address)
{
    return place_of(tile, address) < tile->linked->n_instructions;
}

/* NULL if a row can return through $lr. */
static const char *find_link_fault(const tc_core *core)
{
    const tc_word link = core->registers[TC_LR];
    if (link.unknown)
        return "holds bits that nothing has written";
    if (link.bits != tc_life_return_address(core->tile))
        return is_in_code(core->tile, link.bits) && link.bits % 4 == 0
                   ? NULL
                   : "is not the address of an instruction";
    return core->csrs[TC_CSR_INCOMING_BASE].bits || core->csrs[TC_CSR_OUTGOING_BASE].bits
               ? "is still the vertex's own return address, so nothing could restore the base"
               : NULL;
}

static bool check_link(tc_core *core, const tc_op *op, uint32_t address)
{
    const char *fault = find_link_fault(core);
    if (fault)
        tc_core_report(core, op, TC_BAD_RETURN, TC_NO_ADDRESS,
                       "jumps to 0x%" PRIx32 " to call a row, which returns through $lr, but $lr "
                       "(0x%" PRIx32 ") %s; set it to the label after the jump",
                       address, core->registers[TC_LR].bits, fault);
    return !fault;
}

static bool check_base(tc_core *core, const tc_op *op, tc_csr base)
{
    if (core->csrs[base].unknown)
        tc_core_report(core, op, TC_UNINITIALISED_READ, TC_NO_ADDRESS,
                       "jumps to a row, but has set $%s from bits that nothing has written",
                       tc_csrs[base].name);
    return !core->csrs[base].unknown;
}

static bool check_workers(tc_core *core, const tc_op *op)
{
    if (core->tile->unawaited)
        tc_core_report(core, op, TC_EXCHANGE_FAULT, TC_NO_ADDRESS,
                       "jumps to a row while workers may be running; `sync TEXCH_SYNCZONE_LOCAL` "
                       "waits for them");
    return !core->tile->unawaited;
}

static void call_row(tc_core *core, const tc_op *op, uint32_t address)
{
    tc_row_call *call = core->tile->turn->vertex->row_call;
    /* No second row is ever run, and the harness says why. */
    if (!call->has_returned &&
        !(check_link(core, op, address) && check_base(core, op, TC_CSR_INCOMING_BASE) &&
          check_base(core, op, TC_CSR_OUTGOING_BASE) && check_workers(core, op))) {
        tc_core_stop(core);
        return;
    }
    const tc_loc at = core->tile->linked->instructions[op->place].place.at;
    call->is_waiting = true;
    call->address = address;
    call->return_address = core->registers[TC_LR].bits;
    call->incoming_base = core->csrs[TC_CSR_INCOMING_BASE].bits;
    call->outgoing_base = core->csrs[TC_CSR_OUTGOING_BASE].bits;
    call->place = op->place;
    call->source = (tc_source){at.file, at.line, false};
    core->mode = TC_IDLE;
}

void tc_row_jump_watch(tc_core *core, const tc_op *op, uint32_t address)
{
    const tc_row_call *call = core->tile->turn->vertex->row_call;
    if (!is_in_code(core->tile, address)) {
        call_row(core, op, address);
    } else if (call->has_returned && address == call->return_address && op->from[0] == TC_LR &&
               op->form->flags & TC_NO_RETURN) {
        /* This would otherwise loop until the case's time is up. */
        tc_core_report(core, op, TC_BAD_RETURN, TC_NO_ADDRESS,
                       "returns through $lr, which still holds the address that the row returned "
                       "to; save the vertex's own $lr before the call, and restore it");
        tc_core_stop(core);
    }
}

void tc_row_jump_return(tc_tile_run *tile)
{
    tc_row_call *call = tile->turn->vertex->row_call;
    const bool ends_vertex = call->return_address == tc_life_return_address(tile);
    call->is_waiting = false;
    call->has_returned = true;
    tc_life_resume_supervisor(tile,
                              ends_vertex ? call->place : place_of(tile, call->return_address));
    if (ends_vertex)
        tc_life_return(&tile->cores[TC_SUPERVISOR], &(tc_op){.place = call->place});
}

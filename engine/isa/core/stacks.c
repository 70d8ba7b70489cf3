/* Sizes the stacks from the code's declarations. The workers' come first, and then the
 * supervisor's. */
#include "engine/isa/core/stacks.h"

enum { GAP_BYTES = 128, STACK_BYTES_MAX = TC_ADDRESS_END };

static uint32_t stack_bytes(const tc_code_symbol *symbol)
{
    return !symbol || symbol->stack_bytes == TC_STACK_UNDECLARED
               ? TC_UNDECLARED_STACK_BYTES
               : TC_MIN(symbol->stack_bytes, STACK_BYTES_MAX);
}

/* A supervisor can start a worker at any address, so each worker has room for any declaration. */
static uint32_t most_for_a_worker(const tc_linked *linked)
{
    if (!linked->entry->is_supervisor)
        return stack_bytes(tc_stacks_find_declaration(linked, linked->entry->address));
    uint32_t most = TC_UNDECLARED_STACK_BYTES;
    for (size_t i = 0; i < linked->n_symbols; i++)
        if (linked->symbols[i].address != linked->entry->address)
            most = TC_MAX(most, stack_bytes(&linked->symbols[i]));
    return most;
}

tc_stacks tc_stacks_lay_out(const tc_linked *linked)
{
    /* This gap is no part of the stacks, so that an overrun of the data is not blamed on them. */
    const uint32_t after_data = linked->end_address + (linked->n_segments ? GAP_BYTES : 0);
    tc_stacks stacks = {.whole.start = (uint32_t)tc_round_up(after_data, 8)};
    const uint32_t worker_bytes = (uint32_t)tc_round_up(most_for_a_worker(linked), 8);
    uint32_t at = stacks.whole.start;
    for (uint32_t worker = 0; worker < TC_WORKERS_MAX; worker++) {
        stacks.tops[worker] = at + GAP_BYTES + worker_bytes;
        at = stacks.tops[worker] + TC_SCRATCH_BYTES;
    }
    if (linked->entry->is_supervisor)
        at += GAP_BYTES + stack_bytes(tc_stacks_find_declaration(linked, linked->entry->address));
    stacks.tops[TC_SUPERVISOR] = (uint32_t)tc_round_up(at, 8);
    stacks.whole.end = (uint32_t)tc_round_up(stacks.tops[TC_SUPERVISOR] + GAP_BYTES, 16);
    return stacks;
}

const tc_code_symbol *tc_stacks_find_declaration(const tc_linked *linked, uint32_t address)
{
    size_t low = 0;
    for (size_t high = linked->n_symbols; low < high;) {
        const size_t middle = (low + high) / 2;
        if (linked->symbols[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < linked->n_symbols && linked->symbols[low].address == address; low++)
        if (linked->symbols[low].stack_bytes != TC_STACK_UNDECLARED)
            return &linked->symbols[low];
    return NULL;
}

tc_interval tc_stacks_bounds(const tc_stacks *stacks, const tc_linked *linked, uint32_t context,
                             uint32_t address)
{
    const uint32_t top = stacks->tops[context];
    return (tc_interval){top - stack_bytes(tc_stacks_find_declaration(linked, address)),
                         top + (context == TC_SUPERVISOR ? 0 : TC_SCRATCH_BYTES)};
}

/* Lays a program's tensors and guards out in tile memory, and gives steps and judges access to it.
 */
#include "engine/ipu/machine.h"

#include "engine/ipu/guard.h"
#include "engine/ipu/machine_state.h"
#include "engine/support/hash.h"
#include "engine/support/host_memory.h"

#include <stdlib.h>

tc_machine *tc_machine_new(void)
{
    tc_machine *machine = calloc(1, sizeof *machine);
    if (machine)
        machine->memory.max_whole = tc_memory_max_whole(tc_host_memory_limit());
    return machine;
}

void tc_machine_free(tc_machine *machine)
{
    if (machine)
        tc_memory_free(&machine->memory);
    free(machine);
}

static uint32_t block_end(const tc_tensor *tensor, const tc_block *block)
{
    return block->address + (uint32_t)block->n_elems * tc_type_size(tensor->type);
}

/* Before any block is loaded, so that a compact tile gets its size at once. */
static void soil_blocks(tc_machine *machine, const tc_tensor *tensor)
{
    for (size_t i = 0; i < tensor->n_blocks;) {
        const tc_block *first = &tensor->blocks[i];
        const uint32_t start = first->address - first->guard_before;
        uint32_t end = start;
        /* Rows mostly follow each other without a gap. */
        for (const tc_block *it = first; i < tensor->n_blocks && it->tile == first->tile &&
                                         it->address - it->guard_before == end;
             it++, i++)
            end = block_end(tensor, it) + it->guard_after;
        tc_memory_soil(&machine->memory, first->tile, start, end);
    }
}

static bool load_block(tc_machine *machine, const tc_tensor *tensor, const tc_block *block)
{
    const uint32_t size = tc_type_size(tensor->type);
    const uint32_t start = block->address, end = block_end(tensor, block);
    const tc_tile *tile = tc_memory_hold(&machine->memory, block->tile, start, end);
    if (!tile)
        return false;
    uint8_t *bytes = tc_tile_bytes(tile, start);
    tc_guard_fill_side(bytes - block->guard_before, block->guard_before, true, tensor->type,
                       tensor->role, tensor->guard_word);
    tc_guard_fill_side(tc_tile_bytes(tile, end), block->guard_after, false, tensor->type,
                       tensor->role, tensor->guard_word);
    if (!tensor->initial) {
        tc_poison_fill(bytes, end - start);
        return true;
    }
    memset(tc_tile_authors(tile, start), TC_BY_HOST, end - start);
    for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
        const uint64_t index = tc_tensor_locate(tensor, block, offset, &run);
        memcpy(bytes + offset * size, tensor->initial + index * size, run * size);
    }
    return true;
}

void tc_machine_flip_block(tc_machine *machine, const tc_tensor *tensor, size_t number)
{
    const tc_block *block = &tensor->blocks[number];
    const tc_tile tile = machine->memory.tiles[block->tile];
    const uint32_t start = block->address, end = block_end(tensor, block);
    for (uint32_t at = start - block->guard_before; tensor->nonce && at < end + block->guard_after;
         at++) {
        /* Results from elsewhere come with their guards, which the host then writes too. */
        const uint8_t least_author = at >= start && at < end ? TC_BY_HOST : TC_BY_EXCHANGE;
        if (*tc_tile_authors(&tile, at) >= least_author)
            *tc_tile_bytes(&tile, at) ^= (uint8_t)(tensor->nonce >> at % 4 * 8);
    }
}

void tc_machine_flip_nonces(tc_machine *machine)
{
    for (size_t i = 0; i < machine->program->n_tensors; i++) {
        const tc_tensor *tensor = machine->program->tensors[i];
        for (size_t j = 0; tensor->nonce && j < tensor->n_blocks; j++)
            tc_machine_flip_block(machine, tensor, j);
    }
}

bool tc_machine_load(tc_machine *machine, const tc_program *program)
{
    tc_memory_reset(&machine->memory);
    machine->program = program;
    machine->was_stopped = false;
    for (size_t i = 0; i < program->n_tensors; i++)
        soil_blocks(machine, program->tensors[i]);
    for (size_t i = 0; i < program->n_tensors; i++)
        for (size_t j = 0; j < program->tensors[i]->n_blocks; j++)
            if (!load_block(machine, program->tensors[i], &program->tensors[i]->blocks[j]))
                return false;
    tc_machine_flip_nonces(machine);
    return true;
}

const tc_program *tc_machine_program(const tc_machine *machine)
{
    return machine->program;
}

static inline const tc_tile *tile_holding(tc_machine *machine, uint32_t tile, uint32_t address,
                                          size_t size)
{
    const tc_device *device = machine->program->device;
    if (tile >= device->n_tiles || address < device->first_address ||
        address > device->end_address || size > device->end_address - address)
        return NULL;
    const tc_tile *found = &machine->memory.tiles[tile];
    if (found->storage.bytes && address >= found->storage.held.start &&
        address + size <= found->storage.held.end)
        return found;
    found = tc_memory_hold(&machine->memory, tile, address, address + (uint32_t)size);
    machine->program->arena->failed |= !found;
    return found;
}

const uint8_t *tc_machine_bytes(tc_machine *machine, uint32_t tile, uint32_t address, size_t size)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    return found ? tc_tile_bytes(found, address) : NULL;
}

const uint8_t *tc_machine_authors(tc_machine *machine, uint32_t tile, uint32_t address, size_t size)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    return found ? tc_tile_authors(found, address) : NULL;
}

bool tc_machine_store(tc_machine *machine, uint32_t tile, uint32_t address, const void *bytes,
                      size_t size, uint8_t author)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    if (!found)
        return false;
    memmove(tc_tile_bytes(found, address), bytes, size);
    memset(tc_tile_authors(found, address), author, size);
    tc_memory_soil(&machine->memory, tile, address, address + (uint32_t)size);
    return true;
}

tc_moment tc_machine_exchange_moment(const tc_machine *machine, int64_t cycle)
{
    return (tc_moment){TC_EXCHANGE_CLOCK, (uint32_t)tc_machine_step_number(machine), cycle};
}

void tc_machine_add_event(tc_machine *machine, tc_event event)
{
    tc_step_outcome *step = machine->step;
    if (step->n_events == TC_EVENTS_PER_STEP) {
        const int64_t numbers[] = {event.kind,    event.tile,  event.peer,      event.address,
                                   event.n_words, event.cycle, event.peer_cycle};
        step->dropped_events_hash =
            tc_hash_short(numbers, sizeof numbers, step->dropped_events_hash);
        step->n_dropped_events++;
        return;
    }
    tc_event *events =
        tc_arena_grow(machine->program->arena, step->events, step->n_events, sizeof event);
    if (!events)
        return;
    events[step->n_events++] = event;
    step->events = events;
}

void tc_machine_stop(tc_machine *machine)
{
    machine->was_stopped = true;
}

bool tc_machine_was_stopped(const tc_machine *machine)
{
    return machine->was_stopped;
}

void tc_machine_read_tensor(tc_machine *machine, const tc_tensor *tensor, uint8_t *values,
                            uint8_t *authors)
{
    const uint32_t size = tc_type_size(tensor->type);
    for (size_t i = 0; i < tensor->n_blocks; i++) {
        const tc_block *block = &tensor->blocks[i];
        const tc_tile *tile = &machine->memory.tiles[block->tile];
        for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
            const uint64_t index = tc_tensor_locate(tensor, block, offset, &run);
            const uint32_t address = block->address + (uint32_t)offset * size;
            memcpy(values + index * size, tc_tile_bytes(tile, address), run * size);
            if (authors)
                memcpy(authors + index * size, tc_tile_authors(tile, address), run * size);
        }
    }
}

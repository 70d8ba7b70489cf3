#include "engine/check/shadow.h"
#include "engine/host/launch.h"
#include "engine/host/source_line.h"
#include "engine/ipu/guard.h"
#include "engine/ipu/machine_state.h"
#include "engine/ipu/running.h"
#include "engine/support/hash.h"

#include <stdlib.h>

tc_machine *tc_machine_new(void)
{
    tc_launch_prepare();
    return calloc(1, sizeof(tc_machine));
}

void tc_machine_free(tc_machine *machine)
{
    if (machine)
        tc_memory_free(&machine->memory);
    free(machine);
}

static bool load_block(tc_machine *machine, const tc_tensor *tensor, const tc_block *block)
{
    const tc_tile *tile = tc_memory_tile(&machine->memory, block->tile);
    if (!tile)
        return false;
    const uint32_t size = tc_type_size(tensor->type), start = block->address;
    const uint32_t end = start + (uint32_t)block->n_elems * size;
    tc_memory_soil(&machine->memory, block->tile, start - block->guard_before,
                   end + block->guard_after);
    tc_guard_fill_side(tile->bytes + start - block->guard_before, block->guard_before, true,
                       tensor->type, tensor->role, tensor->guard_word);
    tc_guard_fill_side(tile->bytes + end, block->guard_after, false, tensor->type, tensor->role,
                       tensor->guard_word);
    if (!tensor->initial) {
        tc_poison_fill(tile->bytes + start, end - start);
        return true;
    }
    memset(tile->authors + start, TC_BY_HOST, end - start);
    for (uint64_t offset = 0, run; offset < block->n_elems; offset += run) {
        const uint64_t index = tc_tensor_locate(tensor, block, offset, &run);
        memcpy(tile->bytes + start + offset * size, tensor->initial + index * size, run * size);
    }
    return true;
}

bool tc_machine_load(tc_machine *machine, const tc_program *program)
{
    tc_memory_reset(&machine->memory);
    machine->program = program;
    machine->last_vertex = NULL;
    machine->was_stopped = machine->has_mixed_sites = false;
    for (size_t i = 0; i < program->n_tensors; i++)
        for (size_t j = 0; j < program->tensors[i]->n_blocks; j++)
            if (!load_block(machine, program->tensors[i], &program->tensors[i]->blocks[j]))
                return false;
    return true;
}

/* So that one case's static variables never change another's result. */
static void restore_statics(const tc_program *program)
{
    const tc_image *restored = NULL;
    for (size_t i = 0; i < program->n_steps; i++) {
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++) {
            const tc_image *image = program->steps[i]->vertices[j].kernel->image;
            if (!image || image == restored || !image->initial_statics)
                continue;
            memcpy((void *)image->statics.start, /* NOLINT(performance-no-int-to-ptr) */
                   image->initial_statics, image->statics.end - image->statics.start);
            restored = image;
        }
    }
}

static void run_step(tc_machine *machine, const tc_step *step)
{
    *machine->step = (tc_step_outcome){.kind = step->kind, .name = step->name};
    if (step->kind == TC_STEP_SYNC)
        machine->step->cycles = TC_SYNC_CYCLES;
    if (step->n_vertices)
        tc_compute_set_run(machine, step);
    if (step->n_copies)
        tc_copies_run(machine, step);
    if (step->exchange)
        machine->step->cycles += step->exchange(machine, step->context);
}

void tc_machine_run(tc_machine *machine, tc_outcome *outcome)
{
    const tc_program *program = machine->program;
    *outcome = (tc_outcome){.steps = TC_NEW(program->arena, tc_step_outcome, program->n_steps),
                            .has_cycles = true};
    machine->outcome = outcome;
    tc_running.n_known = 0;
    restore_statics(program);
    while (outcome->n_steps < program->n_steps && !machine->was_stopped &&
           !program->arena->failed) {
        machine->step = &outcome->steps[outcome->n_steps];
        run_step(machine, program->steps[outcome->n_steps++]);
        outcome->cycles += machine->step->cycles;
    }
    outcome->was_stopped = machine->was_stopped;
    machine->outcome = NULL;
    machine->step = NULL;
}

const tc_program *tc_machine_program(const tc_machine *machine)
{
    return machine->program;
}

static const tc_tile *tile_holding(tc_machine *machine, uint32_t tile, uint32_t address,
                                   size_t size)
{
    const tc_device *device = machine->program->device;
    if (tile >= device->n_tiles || address < device->first_address ||
        address > device->end_address || size > device->end_address - address)
        return NULL;
    const tc_tile *found = tc_memory_tile(&machine->memory, tile);
    machine->program->arena->failed |= !found;
    return found;
}

const uint8_t *tc_machine_bytes(tc_machine *machine, uint32_t tile, uint32_t address, size_t size)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    return found ? found->bytes + address : NULL;
}

const uint8_t *tc_machine_authors(tc_machine *machine, uint32_t tile, uint32_t address, size_t size)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    return found ? found->authors + address : NULL;
}

bool tc_machine_store(tc_machine *machine, uint32_t tile, uint32_t address, const void *bytes,
                      size_t size, uint8_t author)
{
    const tc_tile *found = tile_holding(machine, tile, address, size);
    if (!found)
        return false;
    memmove(found->bytes + address, bytes, size);
    memset(found->authors + address, author, size);
    tc_memory_soil(&machine->memory, tile, address, address + (uint32_t)size);
    return true;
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
            const uint64_t address = block->address + offset * size;
            memcpy(values + index * size, tile->bytes + address, run * size);
            if (authors)
                memcpy(authors + index * size, tile->authors + address, run * size);
        }
    }
}

tc_source tc_machine_last_store(tc_machine *machine, uint32_t tile, uint32_t address,
                                int32_t *worker)
{
    const uint8_t *author = tc_machine_authors(machine, tile, address, 1);
    *worker = author && *author >= TC_BY_WORKER ? *author % TC_BY_WORKER : -1;
    const tc_vertex *vertex = machine->last_vertex;
    if (*worker < 0 || !vertex || vertex->tile != tile || machine->has_mixed_sites)
        return (tc_source){0};
    return tc_source_find(
        tc_shadow_site(tc_shadow.store_sites[address / 4], (uintptr_t)vertex->kernel->entry));
}

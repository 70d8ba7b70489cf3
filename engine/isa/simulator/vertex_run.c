/* Sets a tile up as the runtime would for a vertex, and gathers what the run has given. */
#include "engine/isa/simulator/vertex_run.h"

#include "engine/ipu/guard.h"
#include "engine/isa/core/life.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/simulator/slips.h"

#include <inttypes.h>

static tc_source find_line(const void *code, uint32_t place, bool may_guess)
{
    (void)may_guess;
    const tc_loc at = ((const tc_decoded *)code)->linked->instructions[place].place.at;
    return (tc_source){at.file, at.line, false};
}

static void describe(const void *code, uint32_t place, uint64_t cycle, tc_phrase *clause)
{
    const tc_decoded *decoded = code;
    const char *calls = decoded->groups[place].calls;
    tc_phrase_add(clause, " (`%s` at cycle %" PRIu64 "%s%s)",
                  decoded->linked->instructions[place].text, cycle, calls ? ", " : "",
                  calls ? calls : "");
}

static bool load_own_memory(tc_tile_run *tile, const tc_state_image *state)
{
    const tc_turn *turn = tile->turn;
    const tc_linked *linked = tile->linked;
    tc_area *areas = TC_NEW(turn->program->arena, tc_area, linked->n_segments + 4);
    if (!areas)
        return false;
    size_t n_areas = 0;
    for (const tc_segment *it = linked->segments; n_areas < linked->n_segments; it++) {
        if (it->size_bytes)
            memcpy(turn->memory + it->address, it->bytes, it->size_bytes);
        areas[n_areas++] =
            (tc_area){it->name, {it->address, it->address + it->size_bytes}, it->is_writable};
    }
    const tc_interval stacks = tile->stacks->whole;
    tc_poison_fill(turn->memory + stacks.start, stacks.end - stacks.start);
    memset(tc_unknown_memory + stacks.start, 0xff, stacks.end - stacks.start);
    const uint32_t top = tile->stacks->tops[TC_SUPERVISOR];
    const uint32_t bottom =
        !linked->entry->is_supervisor
            ? top
            : tc_stacks_bounds(tile->stacks, linked, TC_SUPERVISOR, linked->entry->address).start;
    areas[n_areas++] = (tc_area){"the workers' stacks", {stacks.start, bottom}, true};
    areas[n_areas++] = (tc_area){"the supervisor's stack", {bottom, top}, true};
    areas[n_areas++] = (tc_area){"the runtime's stack", {top, stacks.end}, true};
    if (state->size_bytes) {
        memcpy(turn->memory + tile->state.start, state->bytes, state->size_bytes);
        memcpy(tc_unknown_memory + tile->state.start, state->unknown, state->size_bytes);
    }
    areas[n_areas++] = (tc_area){"the vertex state", tile->state, true};
    tc_unknown_start_memory((tc_interval){stacks.start, tile->state.end});
    tc_checker_add_areas(turn->checker, areas, n_areas);
    return true;
}

static void start_contexts(tc_tile_run *tile)
{
    const tc_code_symbol *entry = tile->linked->entry;
    const uint32_t place = (entry->address - tile->linked->code_address) / 4;
    if (entry->is_supervisor) {
        tc_life_start_supervisor(tile, place);
        return;
    }
    for (uint32_t i = 0; i < TC_MAX(tile->turn->vertex->n_workers, 1); i++)
        tc_life_start_worker(tile, tile->turn->first_worker + i,
                             (tc_worker_start){.place = place, .vertex_base = tile->state.start});
}

tc_tile_run *tc_vertex_run_start(const tc_turn *turn, tc_recorder *recorder)
{
    tc_arena *arena = turn->program->arena;
    const tc_simulated_code *code = turn->vertex->kernel->code;
    const tc_decoded *decoded = code->decoded;
    const uint32_t state_address = tc_simulator_state_address(decoded);
    const tc_site first_site =
        tc_checker_add_code(turn->checker, (tc_line_map){decoded, decoded->linked->n_instructions,
                                                         find_line, describe});
    tc_tile_run *tile = TC_NEW(arena, tc_tile_run, 1);
    tc_state_image state;
    if (!tile || first_site == TC_NO_SITE || !tc_recorder_start(recorder, decoded, turn->program) ||
        !code->bind(turn->vertex, state_address, arena, &state))
        return NULL;
    tile->turn = turn;
    tile->linked = decoded->linked;
    tile->stacks = &decoded->stacks;
    tile->first_site = first_site;
    tile->state = (tc_interval){state_address, state_address + state.size_bytes};
    if (!load_own_memory(tile, &state))
        return NULL;
    start_contexts(tile);
    return tile;
}

void tc_vertex_run_finish(tc_tile_run *tile, const tc_recorder *recorder, tc_turn_result *result)
{
    tc_unknown_finish(tile);
    tc_slips_note(recorder, tile->turn->program->findings);
    for (uint32_t context = 0; context < TC_CONTEXTS_MAX; context++)
        if (tile->started >> context & 1)
            result->activities[result->n_activities++] = tile->activities[context];
    result->has_cycles = true;
    result->was_stopped = tile->was_stopped;
    result->simulation = tc_recorder_finish(recorder, tile->turn->vertex);
}

/* Every vertex loads its data afresh, so nothing is left to undo. */
static void reset(const tc_kernel *kernel)
{
    (void)kernel;
}

static void run(const tc_turn *turn, tc_turn_result *result)
{
    tc_recorder recorder;
    tc_tile_run *tile = tc_vertex_run_start(turn, &recorder);
    if (!tile) {
        turn->program->arena->failed = result->was_stopped = true;
        return;
    }
    tc_issue_all(tile, &recorder);
    tc_vertex_run_finish(tile, &recorder, result);
}

const tc_executor tc_simulator = {.reset = reset, .run = run};

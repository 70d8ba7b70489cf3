/* Sets a tile up as the runtime would for a vertex, and gathers what the run has given. */
#include "engine/isa/simulator/vertex_run.h"

#include "engine/ipu/guard.h"
#include "engine/isa/core/life.h"
#include "engine/isa/core/lineage.h"
#include "engine/isa/core/row_jump.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/simulator/probes.h"
#include "engine/isa/simulator/slips.h"
#include "engine/isa/simulator/statics.h"
#include "engine/model/alarm.h"

#include <inttypes.h>

/* What lasts for one turn of a vertex. */
static tc_arena scratch;

static tc_source find_line(const void *code, uint32_t place, bool may_guess)
{
    (void)may_guess;
    const tc_linked_instruction *it = &((const tc_decoded *)code)->linked->instructions[place];
    const tc_loc at = it->action && it->action->is_in_library ? TC_NOWHERE : it->place.at;
    return (tc_source){at.file, at.line, false};
}

static void describe(const void *code, uint32_t place, uint64_t cycle, tc_phrase *clause)
{
    const tc_decoded *decoded = code;
    const tc_linked_instruction *it = &decoded->linked->instructions[place];
    const char *calls = decoded->groups[place].calls;
    if (it->action)
        return;
    tc_phrase_add(clause, " (`%s`", it->text);
    if (it->statement)
        tc_phrase_add(clause, ", line %" PRIu32 " of the asm statement at %s:%u",
                      it->line_in_statement, it->statement->file, it->statement->line);
    else if (!decoded->linked->is_compiled)
        tc_phrase_add(clause, " at cycle %" PRIu64, cycle);
    tc_phrase_add(clause, "%s%s)", calls ? ", " : "", calls ? calls : "");
}

/* The stacks and the state. */
static tc_interval own_memory(const tc_tile_run *tile)
{
    return (tc_interval){tile->stacks->whole.start, tile->state.end};
}

static void load_own_memory(tc_tile_run *tile, const tc_state_image *state)
{
    uint8_t *memory = tile->turn->memory;
    tc_statics_load(tile->turn, tile->linked);
    const tc_interval stacks = tile->stacks->whole;
    tc_poison_fill(memory + stacks.start, stacks.end - stacks.start);
    memset(tc_unknown_memory + stacks.start, 0xff, stacks.end - stacks.start);
    if (state->size_bytes) {
        memcpy(memory + tile->state.start, state->bytes, state->size_bytes);
        memcpy(tc_unknown_memory + tile->state.start, state->unknown, state->size_bytes);
    }
    tc_lineage_start_memory(tile);
    for (size_t i = 0; i < state->n_pointers; i++) {
        const tc_state_pointer *it = &state->pointers[i];
        tc_lineage_add_pointer(tile, tile->state.start + it->offset, it->size_bytes, it->data);
    }
}

static void grant_own_memory(const tc_tile_run *tile, tc_area *areas)
{
    const tc_linked *linked = tile->linked;
    size_t n_areas = 0;
    for (const tc_segment *it = linked->segments; n_areas < linked->n_segments; it++)
        areas[n_areas++] =
            (tc_area){it->name, {it->address, it->address + it->size_bytes}, it->is_writable};
    const tc_interval stacks = tile->stacks->whole;
    const uint32_t top = tile->stacks->tops[TC_SUPERVISOR];
    const uint32_t bottom =
        !linked->entry->is_supervisor
            ? top
            : tc_stacks_bounds(tile->stacks, linked, TC_SUPERVISOR, linked->entry->address).start;
    areas[n_areas++] = (tc_area){"the workers' stacks", {stacks.start, bottom}, true};
    areas[n_areas++] = (tc_area){"the supervisor's stack", {bottom, top}, true};
    areas[n_areas++] = (tc_area){"the runtime's stack", {top, stacks.end}, true};
    areas[n_areas++] = (tc_area){"the vertex state", tile->state, true};
    tc_unknown_start_memory(own_memory(tile));
    tc_checker_add_areas(tile->turn->checker, areas, n_areas);
}

static tc_area *new_areas(const tc_linked *linked)
{
    return TC_NEW(&scratch, tc_area, linked->n_segments + 4);
}

/* A vertex that waits for its row. Other tiles use tc_unknown_memory in the meantime. */
typedef struct {
    tc_tile_run tile;
    uint8_t unknown[]; /* of its own memory */
} waiting_vertex;

static tc_tile_run *new_tile_run(const tc_turn *turn, const tc_decoded *decoded,
                                 uint32_t state_bytes)
{
    tc_row_call *call = turn->vertex->row_call;
    if (!call)
        return TC_NEW(&scratch, tc_tile_run, 1);
    const tc_interval stacks = decoded->stacks.whole;
    if (!call->kept)
        call->kept = tc_arena_bytes(turn->program->arena, sizeof(waiting_vertex) + stacks.end -
                                                              stacks.start + state_bytes);
    call->has_returned = false;
    return call->kept ? memset(call->kept, 0, sizeof(tc_tile_run)) : NULL;
}

static uint32_t place_of(const tc_tile_run *tile, const tc_code_symbol *symbol)
{
    return (symbol->address - tile->linked->code_address) / 4;
}

static void run_start_up(tc_tile_run *tile, tc_recorder *recorder)
{
    const uint32_t worker = tile->turn->first_worker;
    tc_life_start_worker(tile, worker,
                         (tc_worker_start){.place = place_of(tile, tile->linked->start_up)});
    tc_issue_all(tile, recorder);
    tc_checker_order(tile->turn->checker, (uint8_t)(1u << worker));
}

static void start_contexts(tc_tile_run *tile)
{
    const tc_code_symbol *entry = tile->linked->entry;
    const uint32_t place = place_of(tile, entry);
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
    tc_arena_reset(&scratch);
    const tc_simulated_code *code = turn->vertex->kernel->code;
    const tc_decoded *decoded = code->decoded;
    const uint32_t state_address = tc_simulator_state_address(decoded);
    const tc_site first_site =
        tc_checker_add_code(turn->checker, (tc_line_map){decoded, decoded->linked->n_instructions,
                                                         find_line, describe});
    tc_area *areas = new_areas(decoded->linked);
    tc_state_image state = {0};
    if (!areas || first_site == TC_NO_SITE ||
        !tc_recorder_start(recorder, decoded, turn->program, &scratch) ||
        !code->bind(turn->vertex, state_address, &scratch, &state))
        return NULL;
    tc_tile_run *tile = new_tile_run(turn, decoded, state.size_bytes);
    if (!tile)
        return NULL;
    tile->turn = turn;
    tile->scratch = &scratch;
    tile->linked = decoded->linked;
    tile->stacks = &decoded->stacks;
    tile->first_site = first_site;
    tile->state = (tc_interval){state_address, state_address + state.size_bytes};
    load_own_memory(tile, &state);
    grant_own_memory(tile, areas);
    if (tile->linked->start_up)
        run_start_up(tile, recorder);
    tc_statics_share(turn, tile->linked);
    if (!tile->was_stopped)
        start_contexts(tile);
    return tile;
}

/* Its memory is as it and the exchange have left it. */
static tc_tile_run *resume(const tc_turn *turn, tc_recorder *recorder)
{
    const tc_simulated_code *code = turn->vertex->kernel->code;
    waiting_vertex *waiting = turn->vertex->row_call->kept;
    tc_tile_run *tile = &waiting->tile;
    tc_arena_reset(&scratch);
    tc_area *areas = new_areas(tile->linked);
    if (!areas || !tc_recorder_start(recorder, code->decoded, turn->program, &scratch))
        return NULL;
    const tc_interval own = own_memory(tile);
    memcpy(tc_unknown_memory + own.start, waiting->unknown, own.end - own.start);
    tile->turn = turn;
    tile->unknown_stores = (tc_interval){0};
    tc_lineage_start_memory(tile);
    grant_own_memory(tile, areas);
    tc_row_jump_return(tile);
    return tile;
}

static void keep_if_waiting(const tc_tile_run *tile)
{
    const tc_row_call *call = tile->turn->vertex->row_call;
    const tc_interval own = own_memory(tile);
    if (call && call->is_waiting)
        memcpy(((waiting_vertex *)call->kept)->unknown, tc_unknown_memory + own.start,
               own.end - own.start);
}

/* The card's compiler would have made other instructions. */
static void forget_timing(tc_turn_result *result)
{
    result->simulation = NULL;
    for (size_t i = 0; i < result->n_activities; i++)
        result->activities[i].start_cycle = result->activities[i].cycles = 0;
}

void tc_vertex_run_finish(tc_tile_run *tile, const tc_recorder *recorder, tc_turn_result *result)
{
    const tc_row_call *call = tile->turn->vertex->row_call;
    const bool is_resumed = call && call->has_returned;
    tile->turn->program->arena->failed |= scratch.failed;
    keep_if_waiting(tile);
    tc_statics_keep(tile->turn, tile->linked);
    tc_unknown_finish(tile);
    tc_slips_note(recorder, tile->turn->program->findings);
    for (uint32_t context = 0; context < TC_CONTEXTS_MAX; context++)
        if (tile->started >> context & 1 && (tile->activities[context].cycles || !is_resumed))
            result->activities[result->n_activities++] = tile->activities[context];
    result->has_cycles = !tile->linked->is_compiled;
    result->was_stopped = tile->was_stopped;
    result->has_tainted_process = tile->was_stopped && tc_alarm_has_rung;
    result->simulation = tc_recorder_finish(recorder, tile->turn->vertex);
    if (tile->linked->is_compiled)
        forget_timing(result);
}

static void reset(const tc_kernel *kernel)
{
    (void)kernel;
    tc_statics_forget();
    tc_recorder_forget();
}

static void run(const tc_turn *turn, tc_turn_result *result)
{
    tc_recorder recorder;
    const tc_row_call *call = turn->vertex->row_call;
    tc_tile_run *tile =
        call && call->is_waiting ? resume(turn, &recorder) : tc_vertex_run_start(turn, &recorder);
    if (!tile) {
        turn->program->arena->failed = result->was_stopped = true;
        return;
    }
    tc_issue_all(tile, &recorder);
    const tc_simulated_code *code = turn->vertex->kernel->code;
    if (code->probes && !tc_program_is_second_look(turn->program))
        tc_probes_collect(code->probes, &recorder);
    tc_vertex_run_finish(tile, &recorder, result);
}

const tc_executor tc_simulator = {.reset = reset, .run = run};

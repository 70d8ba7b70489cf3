/* Runs a compute set tile by tile and vertex by vertex. Hardware has no such order, which is why
 * the checker reports every access whose result could depend on it. */
#include "engine/model/compute_set.h"

#include "engine/ipu/machine_state.h"
#include "engine/model/executor.h"

#include <stdlib.h>

/* On a tile's clock, multi-worker vertices run one after another; then plain ones share the
 * workers. */
typedef struct {
    uint64_t multi_worker_cycles;
    uint64_t busy_cycles[TC_WORKERS_MAX];
} schedule;

typedef struct {
    tc_machine *machine;
    tc_checker *checker;
    bool has_tainted_process;
    bool *is_plain; /* for each activity of the step */
} compute_set;

static uint32_t least_busy_worker(const schedule *plan, const tc_device *device)
{
    uint32_t least = 0;
    for (uint32_t worker = 1; worker < device->n_workers; worker++)
        if (plan->busy_cycles[worker] < plan->busy_cycles[least])
            least = worker;
    return least;
}

/* Returns the cycles from the vertex's start to its end. */
static uint64_t add_activities(compute_set *set, const tc_vertex *vertex,
                               const tc_turn_result *result, uint64_t start_cycle)
{
    tc_step_outcome *step = set->machine->step;
    uint64_t cycles = 0;
    for (size_t i = 0; i < result->n_activities; i++) {
        tc_activity activity = result->activities[i];
        cycles = TC_MAX(cycles, activity.start_cycle + activity.cycles);
        activity.kernel = vertex->kernel->name;
        activity.tile = vertex->tile;
        activity.start_cycle += start_cycle;
        activity.is_simulated = result->simulation != NULL;
        set->machine->outcome->fp_flags |= activity.fp_flags;
        set->is_plain[step->n_activities] = vertex->n_workers <= 1;
        step->activities[step->n_activities++] = activity;
    }
    return cycles;
}

static void add_simulation(tc_step_outcome *step, tc_simulated_vertex vertex, tc_arena *arena)
{
    tc_simulated_vertex *grown =
        tc_arena_grow(arena, step->simulated, step->n_simulated, sizeof *grown);
    if (!grown)
        return;
    step->simulated = grown;
    step->simulated[step->n_simulated++] = vertex;
}

/* Notes stay as they are, so that those of many vertices are counted as one. */
static void place_findings(const tc_machine *machine, const tc_vertex *vertex, size_t first)
{
    tc_findings *findings = machine->program->findings;
    for (size_t i = first; machine->program->has_users_steps && i < findings->n_items; i++)
        if (findings->items[i].kind != TC_NOTE)
            tc_program_place_finding(machine->program, tc_machine_step_number(machine), vertex,
                                     "this was in", &findings->items[i]);
}

static void run_vertex(compute_set *set, const tc_vertex *vertex, tc_tile *tile, schedule *plan)
{
    tc_machine *machine = set->machine;
    const tc_program *program = machine->program;
    const bool is_plain = vertex->n_workers <= 1;
    const tc_turn turn = {program,
                          vertex,
                          tile->storage.bytes,
                          set->checker,
                          is_plain ? least_busy_worker(plan, program->device) : 0,
                          &tile->generators};
    tc_turn_result result = {0};
    const size_t n_earlier_findings = program->findings->n_items;
    tc_checker_start_vertex(set->checker, vertex);
    if (!program->arena->failed)
        vertex->kernel->executor->run(&turn, &result);
    place_findings(machine, vertex, n_earlier_findings);
    if (result.simulation)
        add_simulation(machine->step, (tc_simulated_vertex){vertex->kernel, result.simulation},
                       program->arena);
    machine->was_stopped |= result.was_stopped || program->arena->failed;
    machine->outcome->has_cycles &= result.has_cycles;
    machine->outcome->chances |= tile->generators.chances;
    set->has_tainted_process |= result.has_tainted_process;

    uint64_t *clock = is_plain ? &plan->busy_cycles[turn.first_worker] : &plan->multi_worker_cycles;
    const uint64_t cycles = add_activities(set, vertex, &result, *clock);
    /* Plain vertices without cycles still spread over the workers. */
    *clock += is_plain ? TC_MAX(cycles, program->device->n_workers) : cycles;
}

static void run_tile(compute_set *set, const tc_vertex *const *vertices, size_t n_vertices)
{
    tc_machine *machine = set->machine;
    tc_step_outcome *step = machine->step;
    tc_tile *tile = tc_memory_open(&machine->memory, vertices[0]->tile);
    if (!tile) {
        machine->program->arena->failed = machine->was_stopped = true;
        return;
    }
    const size_t first_activity = step->n_activities;
    schedule plan = {0};
    tc_checker_open_tile(set->checker, &machine->memory, vertices[0]->tile);
    for (size_t i = 0; i < n_vertices && !machine->was_stopped; i++)
        run_vertex(set, vertices[i], tile, &plan);
    tc_checker_close_tile(set->checker, step);
    if (!tc_memory_close(&machine->memory, vertices[0]->tile))
        machine->program->arena->failed = machine->was_stopped = true;

    for (size_t i = first_activity; i < step->n_activities; i++) {
        tc_activity *activity = &step->activities[i];
        activity->start_cycle += set->is_plain[i] ? plan.multi_worker_cycles : 0;
        /* A compute set lasts as long as its slowest tile. */
        step->cycles = TC_MAX(step->cycles, activity->start_cycle + activity->cycles);
    }
}

static int by_tile_then_creation(const void *left, const void *right)
{
    const tc_vertex *a = *(const tc_vertex *const *)left, *b = *(const tc_vertex *const *)right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    return (a > b) - (a < b);
}

void tc_compute_set_run(tc_machine *machine, tc_checker *checker, const tc_step *step,
                        bool *has_tainted_process)
{
    tc_arena *arena = machine->program->arena;
    size_t n_contexts = 0; /* each vertex's workers, and a supervisor */
    for (size_t i = 0; i < step->n_vertices; i++)
        n_contexts += TC_MAX(step->vertices[i].n_workers, 1) + 1;
    compute_set set = {machine, checker, .is_plain = TC_NEW(arena, bool, n_contexts)};
    const tc_vertex **order = TC_NEW(arena, const tc_vertex *, step->n_vertices);
    machine->step->activities = tc_arena_bytes(arena, n_contexts * sizeof(tc_activity));
    if (!order || !set.is_plain || !machine->step->activities)
        return;
    for (size_t i = 0; i < step->n_vertices; i++)
        order[i] = &step->vertices[i];
    if (step->n_vertices > 1)
        qsort(order, step->n_vertices, sizeof *order, by_tile_then_creation);

    for (size_t first = 0, end = 0; first < step->n_vertices && !machine->was_stopped;
         first = end) {
        while (end < step->n_vertices && order[end]->tile == order[first]->tile)
            end++;
        run_tile(&set, order + first, end - first);
    }
    *has_tainted_process |= set.has_tainted_process;
}

/* Runs a compute set: tile by tile, vertex by vertex, worker by worker. Hardware has no such order,
 * which is why the shadow reports every access whose result could depend on it. */
#include "engine/check/access.h"
#include "engine/check/ranges.h"
#include "engine/check/shadow.h"
#include "engine/check/shared_state.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/ipu/guard.h"
#include "engine/ipu/machine_state.h"

#include <assert.h>
#include <stdlib.h>

/* The vertices of one tile, in order of creation. */
typedef struct {
    const tc_vertex *const *vertices;
    size_t n_vertices;
} tile_work;

/* Multi-worker vertices run one after another; then plain ones share the workers. */
typedef struct {
    uint64_t multi_done, multi_total;
    uint64_t loads[TC_WORKERS_MAX];
} schedule;

static size_t count_spans(tile_work work)
{
    size_t total = 0, n_spans;
    for (size_t i = 0; i < work.n_vertices; i++) {
        for (size_t j = 0; j < work.vertices[i]->n_fields; j++) {
            tc_field_spans(&work.vertices[i]->fields[j], &n_spans);
            total += n_spans;
        }
    }
    return total;
}

static size_t open_windows(const tc_vertex *vertex, tc_window *windows)
{
    size_t n_windows = 0, n_spans;
    for (size_t i = 0; i < vertex->n_fields; i++) {
        const tc_field *field = &vertex->fields[i];
        const tc_span *spans = tc_field_spans(field, &n_spans);
        for (size_t j = 0; j < n_spans; j++) {
            assert(spans[j].tensor->blocks[spans[j].block].tile == vertex->tile);
            const uint32_t start = tc_span_address(spans[j]);
            const tc_interval bounds = {start, start + tc_span_bytes(spans[j])};
            windows[n_windows++] = (tc_window){field, spans[j], bounds, bounds};
            tc_shadow_grant(bounds.start, bounds.end, tc_running.memory->authors,
                            field->role != TC_ROLE_IN);
        }
    }
    return n_windows;
}

static void run_worker(tc_machine *machine, const void *state, tc_activity activity)
{
    const uint32_t me = 1u << activity.worker;
    const size_t first_merge = tc_running.n_merges;
    tc_running.worker = activity.worker;
    tc_running.me = me * TC_EACH_BYTE;
    tc_running.others = ((TC_MARK_WORKERS & ~me) | TC_MARK_EARLIER_VERTEX) * TC_EACH_BYTE;
    tc_running.loads = tc_running.stores = 0;
    tc_fp_start_worker();

    machine->was_stopped |= !tc_launch_worker(state);
    tc_fp_poll_host(NULL, false);
    tc_access_settle_merges(first_merge);

    activity.loads = tc_running.loads;
    activity.stores = tc_running.stores;
    activity.fp_flags = tc_running.fp_flags;
    machine->outcome->fp_flags |= activity.fp_flags;
    machine->step->activities[machine->step->n_activities++] = activity;
}

static void run_workers(tc_machine *machine, const tc_vertex *vertex, const void *state,
                        schedule *plan)
{
    const uint32_t n_workers = machine->program->device->n_workers;
    const uint64_t cycles = vertex->kernel->image ? 0 : vertex->cycles;
    tc_activity activity = {.kernel = vertex->kernel->name, .tile = vertex->tile};
    if (vertex->n_workers > 1) {
        activity.start_cycle = plan->multi_done;
        activity.cycles = cycles;
        plan->multi_done += cycles;
        for (; activity.worker < vertex->n_workers && !machine->was_stopped; activity.worker++)
            run_worker(machine, state, activity);
        return;
    }
    for (uint32_t worker = 1; worker < n_workers; worker++)
        if (plan->loads[worker] < plan->loads[activity.worker])
            activity.worker = worker;
    /* A worker issues once in n_workers cycles. */
    activity.start_cycle = plan->multi_total + n_workers * plan->loads[activity.worker];
    activity.cycles = n_workers * cycles;
    /* Vertices without an estimate still spread over the workers. */
    plan->loads[activity.worker] += TC_MAX(cycles, 1);
    run_worker(machine, state, activity);
}

static void run_vertex(tc_machine *machine, const tc_vertex *vertex, schedule *plan)
{
    const tc_kernel *kernel = vertex->kernel;
    const tc_vertex *last = machine->last_vertex;
    machine->has_mixed_sites |=
        last && (last->tile != vertex->tile || last->kernel->image != kernel->image);
    machine->last_vertex = vertex;
    machine->outcome->has_cycles &= !kernel->image;

    tc_extent state;
    if (!(kernel->bind ? kernel->bind : tc_vertex_bind_struct)(vertex, tc_running.memory->bytes,
                                                               machine->program->arena, &state)) {
        machine->program->arena->failed = machine->was_stopped = true;
        return;
    }
    tc_running.vertex = vertex;
    tc_running.state = state;
    tc_shared_state_reset();
    tc_running.fast_state_bytes =
        vertex->n_unbound ? vertex->unbound->offset : state.end - state.start;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    run_workers(machine, vertex, (const void *)state.start, plan);
}

static void record_authors(tc_interval reach, uint8_t *authors)
{
    for (uint32_t at = reach.start, end; at < reach.end; at = end) {
        end = tc_shadow_run_end(tc_shadow.writers, at, reach.end);
        const uint32_t workers = tc_shadow.writers[at] & TC_MARK_WORKERS;
        if (workers)
            memset(authors + at, TC_BY_WORKER + 31 - __builtin_clz(workers), end - at);
    }
}

/* A merged byte that still holds poison may have been written with that value, or only kept. */
static void record_merges(tc_tile *tile)
{
    for (size_t i = 0; i < tc_running.n_merges; i++) {
        const tc_merge *merge = &tc_running.merges[i];
        for (uint32_t byte = 0, at = merge->address; byte < 4; byte++, at++)
            if (merge->unwritten >> byte & 1 && tile->authors[at] &&
                tile->bytes[at] == tc_poison_bits(TC_UCHAR))
                tile->authors[at] = (uint8_t)(TC_BY_MERGE + merge->worker);
    }
}

static void close_windows(tc_machine *machine, uint32_t tile, const tc_window *windows,
                          size_t n_windows)
{
    for (const tc_window *window = windows; window < windows + n_windows; window++) {
        tc_ranges_collect(window, machine->program->arena, machine->step);
        record_authors(window->reach, tc_running.memory->authors);
        tc_shadow_clear(window->reach.start, window->reach.end);
        tc_memory_soil(&machine->memory, tile, window->reach.start, window->reach.end);
    }
    record_merges(tc_running.memory);
}

static void run_tile(tc_machine *machine, tile_work work)
{
    const tc_program *program = machine->program;
    const uint32_t tile = work.vertices[0]->tile;
    tc_window *windows = TC_NEW(program->arena, tc_window, count_spans(work));
    tc_running.memory = tc_memory_tile(&machine->memory, tile);
    if (!windows || !tc_running.memory) {
        program->arena->failed = machine->was_stopped = true;
        return;
    }
    tc_running.program = program;
    tc_running.origin = (uintptr_t)tc_running.memory->bytes;
    /* With traps on, every access looks at the host's flags, to find the line that raised one. */
    tc_running.fast_end = program->traps ? 0 : program->device->end_address;
    tc_running.merges = NULL;
    tc_running.n_merges = 0;

    schedule plan = {0};
    for (size_t i = 0; i < work.n_vertices; i++)
        if (work.vertices[i]->n_workers > 1 && !work.vertices[i]->kernel->image)
            plan.multi_total += work.vertices[i]->cycles;
    size_t n_windows = 0;
    for (size_t i = 0; i < work.n_vertices && !machine->was_stopped; i++) {
        for (size_t j = 0; i > 0 && j < tc_running.n_windows; j++)
            tc_shadow_retire(tc_running.windows[j].reach.start, tc_running.windows[j].reach.end);
        tc_running.windows = windows + n_windows;
        tc_running.n_windows = open_windows(work.vertices[i], tc_running.windows);
        n_windows += tc_running.n_windows;
        run_vertex(machine, work.vertices[i], &plan);
    }
    close_windows(machine, tile, windows, n_windows);
    tc_running.program = NULL;
    tc_running.fast_end = tc_running.fast_state_bytes = 0;
}

static int by_tile_then_creation(const void *left, const void *right)
{
    const tc_vertex *a = *(const tc_vertex *const *)left, *b = *(const tc_vertex *const *)right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    return (a > b) - (a < b);
}

void tc_compute_set_run(tc_machine *machine, const tc_step *step)
{
    tc_arena *arena = machine->program->arena;
    size_t n_activities = 0;
    for (size_t i = 0; i < step->n_vertices; i++)
        n_activities += TC_MAX(step->vertices[i].n_workers, 1);
    const tc_vertex **order = TC_NEW(arena, const tc_vertex *, step->n_vertices);
    machine->step->activities = TC_NEW(arena, tc_activity, n_activities);
    if (!order || !machine->step->activities)
        return;
    for (size_t i = 0; i < step->n_vertices; i++)
        order[i] = &step->vertices[i];
    qsort(order, step->n_vertices, sizeof *order, by_tile_then_creation);

    for (size_t first = 0, end = 0; first < step->n_vertices && !machine->was_stopped;
         first = end) {
        while (end < step->n_vertices && order[end]->tile == order[first]->tile)
            end++;
        run_tile(machine, (tile_work){order + first, end - first});
    }
    /* A compute set lasts as long as its slowest tile. */
    for (size_t i = 0; i < machine->step->n_activities; i++) {
        const tc_activity *activity = &machine->step->activities[i];
        machine->step->cycles =
            TC_MAX(machine->step->cycles, activity->start_cycle + activity->cycles);
    }
}

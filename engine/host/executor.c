/* The host's executor: builds a vertex's state, and calls its kernel once for each worker, in
 * ascending order. */
#include "engine/model/executor.h"
#include "engine/check/static_data.h"
#include "engine/host/c_state.h"
#include "engine/host/constructors.h"
#include "engine/host/float_mode.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/host/padding.h"
#include "engine/host/replay.h"
#include "engine/host/running.h"
#include "engine/host/statics.h"

/* What lasts for one vertex. */
static tc_arena scratch;

static void reset(const tc_kernel *kernel)
{
    const tc_host_code *code = kernel->code;
    tc_launch_prepare();
    if (code->image)
        tc_statics_reset(code->image);
    for (size_t i = 0; i < code->n_replays; i++)
        tc_statics_reset(code->replays[i].image);
    if (code->counting)
        tc_statics_reset(code->counting->image);
}

/* Workers can race on the state only if there are several, and they may store to it. */
static bool watch_shared_memory(tc_host_worker *worker, tc_checker *checker)
{
    const bool has_workers = worker->vertex->n_workers > 1;
    if (!worker->code->image || !(has_workers || worker->program->has_users_steps))
        return true;
    worker->shared_statics =
        tc_static_data_area(checker, worker->image, tc_extent_bytes(worker->image->statics));
    if (!worker->shared_statics)
        return false;
    if (!has_workers || !worker->is_state_writable)
        return true;
    worker->shared_state = (tc_shared_area){.name = "the vertex's state",
                                            .size_bytes = tc_extent_bytes(worker->state),
                                            .arena = &scratch};
    return tc_shared_area_watch_loads(&worker->shared_state);
}

static bool start_vertex(const tc_turn *turn)
{
    const tc_program *program = turn->program;
    const tc_vertex *vertex = turn->vertex;
    const tc_host_code *code = vertex->kernel->code;
    if (code->image)
        tc_statics_move_to(code->image, program, vertex->tile);
    for (size_t i = 0; i < code->n_replays; i++)
        tc_statics_move_to(code->replays[i].image, program, vertex->tile);
    if (code->counting)
        tc_statics_move_to(code->counting->image, program, vertex->tile);
    tc_host_worker *worker = &tc_host_running;
    *worker = (tc_host_worker){
        .origin = (uintptr_t)turn->memory,
        /* With traps on, every access looks at the host's flags, to find the line that raised one.
         */
        .fast_end = program->traps ? 0 : program->device->end_address,
        .program = program,
        .vertex = vertex,
        .is_state_writable = code->bind != NULL,
        .first_merge = tc_checker_start_context(turn->checker, 0).first_merge,
    };
    if (code->image)
        tc_arena_reset(&scratch);
    if (code->n_replays)
        worker->views = tc_views_save(vertex, turn->memory, &scratch);
    if (!tc_launch_enter(code, turn->checker) ||
        !tc_host_bind(vertex, turn->memory, program->arena, &worker->state))
        return false;
    worker->fast_state_bytes =
        vertex->n_unbound ? vertex->unbound->offset : tc_extent_bytes(worker->state);
    return watch_shared_memory(worker, turn->checker);
}

/* A load may take whole structs from anywhere, or a piece of one from an array of them. */
static bool is_padding(const uint8_t *is_unwritten, tc_interval load, uint32_t field_bytes)
{
    const tc_image *image = tc_host_running.image;
    const uint32_t size_bytes = load.end - load.start;
    tc_launch_hold_alarm(true);
    const bool is_explained =
        tc_padding_explains(image, is_unwritten, (tc_interval){0, size_bytes}, size_bytes) ||
        tc_padding_explains(image, is_unwritten, load, field_bytes);
    tc_launch_hold_alarm(false);
    return is_explained;
}

static void run_worker(const tc_turn *turn, uint32_t worker, uint64_t cycles,
                       tc_turn_result *result)
{
    tc_context *context = &tc_host_running.context;
    *context = tc_checker_start_context(turn->checker, worker);
    context->is_padding = is_padding;
    tc_host_running.stamp_offset =
        context->stamp + tc_host_running.first_site - tc_host_running.image->whole.start;
    tc_fp_start_worker();
    const tc_launch_end end = tc_launch_worker();
    const uint32_t fp_flags = tc_fp_end_worker();
    tc_checker_end_context(context);

    result->was_stopped = end != TC_LAUNCH_RETURNED;
    result->has_tainted_process = end == TC_LAUNCH_SIGNALLED;
    result->activities[result->n_activities++] = (tc_activity){.worker = worker,
                                                               .cycles = cycles,
                                                               .loads = context->loads,
                                                               .stores = context->stores,
                                                               .fp_flags = fp_flags};
}

static void run_workers(const tc_turn *turn, tc_turn_result *result)
{
    const tc_vertex *vertex = turn->vertex;
    const tc_host_code *code = vertex->kernel->code;
    /* A worker issues once in as many cycles as there are workers. */
    const uint64_t cycles = !result->has_cycles ? 0
                            : vertex->n_workers > 1
                                ? vertex->cycles
                                : vertex->cycles * turn->program->device->n_workers;
    tc_float_mode_enter(turn->program);
    for (uint32_t i = 0; i < TC_MAX(vertex->n_workers, 1) && !result->was_stopped; i++)
        run_worker(turn, turn->first_worker + i, cycles, result);
    if (code->n_replays)
        tc_replay_vertex(turn, &scratch, result);
    tc_float_mode_leave();
}

static void run(const tc_turn *turn, tc_turn_result *result)
{
    /* Host code has no cycles of its own, and a harness's estimate is for the built-in kernel. */
    result->has_cycles = !turn->vertex->kernel->is_users;
    if (!tc_constructors_run(turn, result))
        return;
    const bool has_started = start_vertex(turn);
    if (has_started)
        run_workers(turn, result);
    const tc_shared_area *statics = tc_host_running.shared_statics;
    if (!has_started || scratch.failed || (statics && statics->arena->failed)) {
        turn->program->arena->failed = result->was_stopped = true;
        tc_arena_free(&scratch);
    }
    tc_host_running.program = NULL;
    tc_host_running.image = NULL;
    tc_host_running.shared_statics = NULL;
    tc_host_running.fast_end = tc_host_running.fast_state_bytes = 0;
}

const tc_executor tc_host_executor = {.reset = reset, .run = run};

/* The host's executor: builds a vertex's state, and calls its kernel once for each worker, in
 * ascending order. */
#include "engine/model/executor.h"
#include "engine/host/c_state.h"
#include "engine/host/float_mode.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/host/running.h"
#include "engine/host/source_line.h"

/* So that one case's static variables never change another's result. */
static void reset(const tc_kernel *kernel)
{
    const tc_image *image = ((const tc_host_code *)kernel->code)->image;
    tc_launch_prepare();
    if (image && image->initial_statics)
        memcpy((void *)image->statics.start, /* NOLINT(performance-no-int-to-ptr) */
               image->initial_statics, tc_extent_bytes(image->statics));
}

static tc_source find_line(const void *image, uint32_t offset, bool may_guess)
{
    /* A timeout must not jump out of the look-up's bookkeeping. */
    tc_launch_hold_alarm(true);
    const tc_source source = tc_source_line_find(image, offset, may_guess);
    tc_launch_hold_alarm(false);
    return source;
}

static bool start_vertex(const tc_turn *turn)
{
    const tc_program *program = turn->program;
    const tc_vertex *vertex = turn->vertex;
    const tc_host_code *code = vertex->kernel->code;
    const tc_image *image = code->image ? code->image : tc_image_of_built_ins();
    const tc_site first_site = tc_checker_add_code(
        turn->checker,
        (tc_line_map){image, (uint32_t)tc_extent_bytes(image->whole), find_line, NULL});
    tc_extent state;
    if (first_site == TC_NO_SITE ||
        !(code->bind ? code->bind : tc_c_state_bind)(vertex, turn->memory, program->arena, &state))
        return false;
    if (program->fp_mode.is_of_release_1_1 && image->keep_nan_payloads)
        image->keep_nan_payloads();
    tc_host_running = (tc_host_worker){
        .origin = (uintptr_t)turn->memory,
        /* With traps on, every access looks at the host's flags, to find the line that raised one.
         */
        .fast_end = program->traps ? 0 : program->device->end_address,
        .state = state,
        .fast_state_bytes = vertex->n_unbound ? vertex->unbound->offset : tc_extent_bytes(state),
        .program = program,
        .vertex = vertex,
        .code = code,
        .image = image,
        .first_site = first_site,
        .shared_state = {"the vertex's state", tc_extent_bytes(state), NULL},
        .shared_statics = {"a static variable", tc_extent_bytes(image->statics), NULL},
    };
    return true;
}

static void run_worker(const tc_turn *turn, uint32_t worker, uint64_t cycles,
                       tc_turn_result *result)
{
    tc_context *context = &tc_host_running.context;
    *context = tc_checker_start_context(turn->checker, worker);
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

static void run(const tc_turn *turn, tc_turn_result *result)
{
    const tc_vertex *vertex = turn->vertex;
    /* Host code has no cycles of its own, and a harness's estimate is for the built-in kernel. */
    result->has_cycles = !vertex->kernel->is_users;
    if (!start_vertex(turn)) {
        turn->program->arena->failed = result->was_stopped = true;
        return;
    }
    /* A worker issues once in as many cycles as there are workers. */
    const uint64_t cycles = !result->has_cycles ? 0
                            : vertex->n_workers > 1
                                ? vertex->cycles
                                : vertex->cycles * turn->program->device->n_workers;
    tc_float_mode_enter(turn->program);
    for (uint32_t i = 0; i < TC_MAX(vertex->n_workers, 1) && !result->was_stopped; i++)
        run_worker(turn, turn->first_worker + i, cycles, result);
    tc_float_mode_leave();
    tc_host_running.program = NULL;
    tc_host_running.image = NULL;
    tc_host_running.fast_end = tc_host_running.fast_state_bytes = 0;
}

const tc_executor tc_host_executor = {.reset = reset, .run = run};

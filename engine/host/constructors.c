/* Launches a table of constructors as if it were the vertex's kernel, with the hooks idle. */
#include "engine/host/constructors.h"

#include "engine/host/launch.h"
#include "engine/host/overrun.h"
#include "engine/host/redzones.h"
#include "engine/host/running.h"
#include "engine/host/statics.h"

#include <link.h>

typedef void (*constructor)(void);

tc_extent tc_constructors_find(const struct link_map *library)
{
    uintptr_t start = 0, size_bytes = 0;
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == TC_TAG_CONSTRUCTORS)
            start = library->l_addr + entry->d_un.d_ptr;
        if (entry->d_tag == DT_INIT_ARRAYSZ)
            size_bytes = entry->d_un.d_val;
    }
    return (tc_extent){start, start + size_bytes};
}

static void call_each(const void *state, unsigned worker, unsigned workers)
{
    (void)state, (void)worker, (void)workers;
    const tc_extent table = tc_host_running.image->constructors;
    const constructor *items = tc_extent_pointer(table);
    for (size_t i = 0; i < tc_extent_bytes(table) / sizeof *items; i++)
        items[i]();
}

static bool construct(const tc_turn *turn, const tc_image *image, bool is_replay,
                      tc_turn_result *result)
{
    if (!image || tc_statics_are_constructed(image))
        return true;
    const tc_host_code code = {.entry = call_each, .image = image};
    tc_host_running = (tc_host_worker){.vertex = turn->vertex, .is_constructing = true};
    const bool is_ready =
        tc_launch_enter(&code, turn->checker) &&
        (!is_replay || (tc_redzones_cover(tc_image_extent(image)) && tc_redzones_cover_stack()));
    tc_launch_end end = TC_LAUNCH_STOPPED;
    if (is_ready) {
        tc_host_running.context = tc_checker_start_context(turn->checker, turn->first_worker);
        tc_host_running.is_quiet = is_replay;
        end = tc_launch_worker();
    }
    tc_host_running = (tc_host_worker){0};
    if (end == TC_LAUNCH_RETURNED) {
        tc_statics_keep_as_constructed(image);
        return true;
    }
    /* The next case tries again from the beginning, so that each gets the same finding. */
    tc_statics_reset(image);
    tc_overrun_forget(image);
    if (is_replay)
        tc_redzones_clear_stack();
    turn->program->arena->failed |= !is_ready;
    result->was_stopped = true;
    result->has_tainted_process = end == TC_LAUNCH_SIGNALLED;
    return false;
}

bool tc_constructors_run(const tc_turn *turn, tc_turn_result *result)
{
    const tc_host_code *code = turn->vertex->kernel->code;
    bool ok = construct(turn, code->image, false, result);
    for (size_t i = 0; ok && i < code->n_replays; i++)
        ok = construct(turn, code->replays[i].image, true, result);
    return ok && (!code->counting || construct(turn, code->counting->image, true, result));
}

bool tc_constructors_are_pending(const tc_kernel *kernel)
{
    const tc_host_code *code = kernel->executor == &tc_host_executor ? kernel->code : NULL;
    return code && code->image && !tc_statics_are_constructed(code->image);
}

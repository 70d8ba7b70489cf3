/* Runs a kernel's further builds, and says why one parts from the checked run. */
#include "engine/host/replay.h"

#include "engine/check/fault.h"
#include "engine/host/c_state.h"
#include "engine/host/comparison.h"
#include "engine/host/launch.h"
#include "engine/host/overrun.h"
#include "engine/host/redzones.h"
#include "engine/host/running.h"

typedef struct {
    const tc_turn *turn;
    tc_arena *scratch;
    tc_turn_result *result;
    const tc_image *checked_image;
    tc_program without_traps;
    tc_merged_words merges;
    bool *has_overrun_array; /* in any replay */
} replayer;

typedef enum {
    APART,    /* each tensor lies in its own view */
    TOGETHER, /* they lie as on the tile */
    INVERTED, /* so they do, and the bytes that merges had to keep are inverted */
} manner;

/* How a replay went. */
typedef struct {
    tc_replay_report report;
    tc_context context; /* of the worker that ran last */
    int64_t differs_at; /* the first byte of output that is not the checked run's, if any */
} outcome;

static void run_workers(const replayer *r, outcome *out)
{
    tc_launch_end end = TC_LAUNCH_RETURNED;
    tc_host_running.replay = &out->report;
    tc_overrun_guard_statics(tc_host_running.image, true);
    for (size_t i = 0; i < r->result->n_activities && end == TC_LAUNCH_RETURNED; i++) {
        out->context = tc_host_running.context =
            tc_checker_start_context(r->turn->checker, r->result->activities[i].worker);
        end = tc_launch_worker();
    }
    tc_overrun_guard_statics(tc_host_running.image, false);
    tc_host_running.replay = NULL;
    if (end != TC_LAUNCH_RETURNED)
        tc_redzones_clear_stack();
    r->result->has_tainted_process |= end == TC_LAUNCH_SIGNALLED;
    *r->has_overrun_array |= out->report.has_overrun_array;
}

static bool prepare(const replayer *r, const tc_host_code *build, uint8_t *origin)
{
    tc_extent *state = &tc_host_running.state;
    return tc_launch_enter(build, r->turn->checker) &&
           tc_host_bind(r->turn->vertex, origin, r->scratch, state) && tc_redzones_cover(*state) &&
           tc_redzones_cover(tc_image_extent(build->image)) && tc_redzones_cover_stack();
}

static outcome replay(const replayer *r, const tc_host_code *build, manner how)
{
    outcome out = {.report.is_unchecked = build->flows != NULL, .differs_at = TC_NO_ADDRESS};
    const tc_views views = tc_host_running.views;
    tc_comparison comparison = {views, r->turn->memory, r->checked_image, .arena = r->scratch};
    uint8_t *origin = tc_views_open(views, how == APART);
    r->scratch->failed |= !origin || !prepare(r, build, origin);
    if (!r->scratch->failed) {
        if (how == INVERTED)
            tc_comparison_invert(&comparison, r->merges);
        run_workers(r, &out);
        if (!out.report.stop_kind && !out.report.has_overrun && !out.report.is_unchecked)
            out.differs_at = tc_comparison_finish(&comparison);
    }
    if (origin)
        tc_views_close(views);
    return out;
}

static bool has_parted(const outcome *out)
{
    return out->report.stop_kind || out->differs_at != TC_NO_ADDRESS;
}

static tc_phrase name_effect(const outcome *out)
{
    tc_phrase effect = {""};
    if (out->report.stop_kind)
        tc_phrase_add(&effect, "the kernel %s", out->report.stop.text);
    else
        tc_phrase_add(&effect, "%s comes out differently",
                      tc_fault_name_element(&out->context, out->differs_at).text);
    return effect;
}

static void blame_local(const outcome *out)
{
    char what[1024];
    snprintf(what, sizeof what,
             "depends on a local variable that was never set: when such variables start with other "
             "bytes, %s. Compiling with -O1 -Wall may name the variable",
             name_effect(out).text);
    if (out->report.stop_kind)
        tc_fault_report(&out->context, TC_UNINITIALISED_READ, out->report.stop_site, TC_NO_ADDRESS,
                        what);
    else
        tc_fault_at_last_store(&out->context, TC_UNINITIALISED_READ, (uint32_t)out->differs_at,
                               what);
}

static void blame_merge(const replayer *r, const outcome *out)
{
    const tc_merged_word *culprit = r->merges.items;
    for (const tc_merged_word *it = r->merges.items; it < r->merges.items + r->merges.n_items; it++)
        if (it->to_keep && (!culprit->to_keep || it->address == (out->differs_at & ~3)))
            culprit = it;
    const tc_context loader = tc_checker_start_context(r->turn->checker, culprit->context);
    const uint32_t address = culprit->address + (uint32_t)__builtin_ctz(culprit->to_keep);
    char what[1024];
    snprintf(what, sizeof what,
             "loads a word with %s, which nothing has written, and computes with it: when it holds "
             "other bytes, %s. %s",
             tc_fault_name_element(&loader, address).text, name_effect(out).text,
             culprit->is_padding ? "A struct's padding may only be copied"
                                 : "A merge may only replace such bytes, or put them back");
    tc_fault_report(&loader, TC_UNINITIALISED_READ, culprit->load.site, address, what);
}

/* True if the replay has used up the case's time. */
static bool report_timeout(const replayer *r, const outcome *out)
{
    if (out->report.stop_kind != TC_TIMEOUT)
        return false;
    char what[1024];
    snprintf(what, sizeof what,
             "%s, in a replay in which unset variables and unwritten bytes start with other values",
             out->report.stop.text);
    tc_fault_report(&out->context, TC_TIMEOUT, out->report.stop_site, TC_NO_ADDRESS, what);
    r->result->was_stopped = true;
    return true;
}

static bool has_bytes_to_keep(tc_merged_words merges)
{
    for (size_t i = 0; i < merges.n_items; i++)
        if (merges.items[i].to_keep)
            return true;
    return false;
}

/* Replays one build, and returns whether it agrees with the checked run. Its static variables must
 * end as after a single run. */
static bool try_build(const replayer *r, const tc_host_code *build, outcome *inverted)
{
    const void *statics = tc_extent_save(build->image->statics, r->scratch);
    if (!statics)
        return false;
    if (inverted) {
        *inverted = replay(r, build, INVERTED);
        if (report_timeout(r, inverted))
            return false;
        tc_extent_restore(build->image->statics, statics);
    }
    outcome out = replay(r, build, APART);
    /* A kernel may go by how far apart its tensors are. */
    if (has_parted(&out) && !out.report.has_overrun && out.report.stop_kind != TC_TIMEOUT) {
        tc_extent_restore(build->image->statics, statics);
        out = replay(r, build, TOGETHER);
    }
    if (report_timeout(r, &out) || out.report.has_overrun)
        return false;
    if (has_parted(&out))
        blame_local(&out);
    return !has_parted(&out);
}

static void try_builds(const replayer *r, const tc_host_code *code)
{
    outcome inverted = {.differs_at = TC_NO_ADDRESS};
    for (size_t i = 0; i < code->n_replays; i++)
        if (!try_build(r, &code->replays[i],
                       i == 0 && has_bytes_to_keep(r->merges) ? &inverted : NULL))
            return;
    if (has_parted(&inverted))
        blame_merge(r, &inverted);
}

/* That build has no red zones, so an overrun of an array could reach the engine's own memory. A
 * second look at a program would count it twice. */
static void count(const replayer *r, const tc_host_code *build)
{
    const tc_program *program = r->turn->program;
    if (r->result->was_stopped || *r->has_overrun_array || tc_program_is_second_look(program))
        return;
    const outcome out = replay(r, build, TOGETHER);
    tc_flows_collect(build->flows, !out.report.stop_kind);
    build->flows->coverage->was_interrupted |= out.report.stop_kind == TC_TIMEOUT;
    if (out.report.stop_kind)
        tc_findings_add(
            program->findings, TC_NOTE,
            "the vertex's lines were not counted: in the replay that counts them, it %s",
            out.report.stop.text);
}

void tc_replay_vertex(const tc_turn *turn, tc_arena *scratch, tc_turn_result *result)
{
    tc_host_worker *worker = &tc_host_running;
    const tc_host_code *code = worker->code;
    bool has_overrun_array = false;
    replayer r = {.turn = turn,
                  .scratch = scratch,
                  .result = result,
                  .checked_image = code->image,
                  .without_traps = *turn->program,
                  .merges = tc_merges_since(turn->checker, worker->first_merge),
                  .has_overrun_array = &has_overrun_array};
    r.without_traps.traps = false;
    worker->program = &r.without_traps;
    const bool has_timed_out = turn->program->findings->n_of_kind[TC_TIMEOUT] > 0;
    if (!result->was_stopped) {
        try_builds(&r, code);
        if (code->counting)
            count(&r, code->counting);
    } else if (!has_timed_out && (result->has_tainted_process || worker->may_have_overrun)) {
        /* There are no outputs to compare, but an overrun of an array may be the cause. */
        const outcome out = replay(&r, code->replays, APART);
        report_timeout(&r, &out);
    }
    worker->program = turn->program;
}

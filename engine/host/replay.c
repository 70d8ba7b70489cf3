/* Runs a kernel's further builds, and compares their outputs with those of the checked run. */
#include "engine/host/replay.h"

#include "engine/check/fault.h"
#include "engine/check/merge.h"
#include "engine/host/launch.h"
#include "engine/host/padding.h"
#include "engine/host/redzones.h"
#include "engine/host/running.h"
#include "engine/ipu/guard.h"
#include "engine/numeric/element.h"

typedef struct {
    const tc_turn *turn;
    const void *state;
    tc_arena *scratch;
    tc_turn_result *result;
    const tc_image *checked_image;
    tc_program without_traps;
    tc_merged_words merges;
} replayer;

/* How a replay went. */
typedef struct {
    tc_replay_report report;
    tc_context context; /* of the worker that ran last */
    int64_t differs_at; /* the first byte of output that is not the checked run's, if any */
} outcome;

static uint8_t *viewed_byte(uint32_t address)
{
    return tc_host_running.views.origin + ((size_t)tc_view_of_word[address / 4] << TC_VIEW_SHIFT) +
           address;
}

/* Nearly every bit changes, and neighbours differ, so that a byte that has moved is noticed. */
static uint8_t inverse(uint8_t byte, uint32_t address)
{
    return (uint8_t)(~byte ^ (1u << address % 8 & ~1u));
}

/* Two workers may merge into one word, so all the bytes are read before any is changed. */
static void invert_kept_bytes(const replayer *r, uint8_t *was)
{
    for (size_t i = 0; i < 4 * r->merges.n_items; i++)
        was[i] = *viewed_byte(r->merges.items[i / 4].address + i % 4);
    for (size_t i = 0; i < 4 * r->merges.n_items; i++) {
        const uint32_t address = r->merges.items[i / 4].address + i % 4;
        if (r->merges.items[i / 4].to_keep >> i % 4 & 1)
            *viewed_byte(address) = inverse(was[i], address);
    }
}

/* A byte that both runs put back is no difference. */
static void restore_kept_bytes(const replayer *r, const uint8_t *was)
{
    for (size_t i = 0; i < 4 * r->merges.n_items; i++) {
        const uint32_t address = r->merges.items[i / 4].address + i % 4;
        if (r->merges.items[i / 4].to_keep >> i % 4 & 1 && r->turn->memory[address] == was[i] &&
            *viewed_byte(address) == inverse(was[i], address))
            *viewed_byte(address) = was[i];
    }
}

static bool has_copied_padding(tc_merged_words merges)
{
    for (size_t i = 0; i < merges.n_items; i++)
        if (merges.items[i].is_padding)
            return true;
    return false;
}

static int64_t first_difference_in(const replayer *r, const tc_viewed_span *in,
                                   bool forgives_poison)
{
    const tc_type type = in->span.tensor->type;
    const uint32_t start = tc_span_address(in->span), size_bytes = tc_span_bytes(in->span);
    const uint8_t *checked = r->turn->memory + start, *replayed = in->bytes + start;
    if (memcmp(checked, replayed, size_bytes) == 0)
        return TC_NO_ADDRESS;
    uint8_t *differs = TC_NEW(r->scratch, uint8_t, size_bytes);
    for (uint32_t i = 0; differs && i < size_bytes; i++)
        differs[i] =
            checked[i] != replayed[i] &&
            !(forgives_poison && checked[i] == tc_poison_bits(TC_UCHAR)) &&
            !(tc_element_is_nan(type, tc_element_get(type, checked, i / tc_type_size(type))) &&
              tc_element_is_nan(type, tc_element_get(type, replayed, i / tc_type_size(type))));
    const uint8_t *first = differs ? memchr(differs, true, size_bytes) : NULL;
    return first && !tc_padding_explains(r->checked_image, differs, (tc_interval){0, size_bytes},
                                         size_bytes)
               ? start + (first - differs)
               : TC_NO_ADDRESS;
}

static int64_t first_difference(const replayer *r, bool forgives_poison)
{
    const tc_views *views = &tc_host_running.views;
    int64_t address = TC_NO_ADDRESS;
    for (size_t i = 0; i < views->n_spans && address == TC_NO_ADDRESS; i++)
        if (tc_role_has_result(views->spans[i].span.tensor->role))
            address = first_difference_in(r, &views->spans[i], forgives_poison);
    return address;
}

static bool cover_memory(const tc_image *image)
{
    const tc_views *views = &tc_host_running.views;
    bool ok = tc_redzones_cover_stack() && tc_redzones_cover(tc_host_running.state) &&
              tc_redzones_cover(tc_image_extent(image));
    for (size_t i = 0; ok && i < views->n_spans; i++)
        ok = tc_redzones_cover((tc_extent){(uintptr_t)views->spans[i].bytes,
                                           (uintptr_t)views->spans[i].bytes + TC_ADDRESS_END});
    return ok;
}

static void run_workers(const replayer *r, outcome *out)
{
    tc_launch_end end = TC_LAUNCH_RETURNED;
    tc_host_running.replay = &out->report;
    tc_redzones_guard_statics(tc_host_running.image, true);
    for (size_t i = 0; i < r->result->n_activities && end == TC_LAUNCH_RETURNED; i++) {
        out->context = tc_host_running.context =
            tc_checker_start_context(r->turn->checker, r->result->activities[i].worker);
        end = tc_launch_worker();
    }
    tc_redzones_guard_statics(tc_host_running.image, false);
    tc_host_running.replay = NULL;
    if (end != TC_LAUNCH_RETURNED)
        tc_redzones_clear_stack();
    r->result->has_tainted_process |= end == TC_LAUNCH_SIGNALLED;
}

static outcome replay(const replayer *r, const tc_host_code *build, bool inverts)
{
    outcome out = {.differs_at = TC_NO_ADDRESS};
    uint8_t *was = inverts ? TC_NEW(r->scratch, uint8_t, 4 * r->merges.n_items) : NULL;
    r->scratch->failed |= !tc_launch_enter(build, r->turn->checker) || !cover_memory(build->image);
    if (r->scratch->failed)
        return out;
    tc_extent_restore(tc_host_running.state, r->state);
    tc_views_rewind(&tc_host_running.views);
    if (was)
        invert_kept_bytes(r, was);
    run_workers(r, &out);
    if (was)
        restore_kept_bytes(r, was);
    if (!out.report.stop_kind)
        out.differs_at = first_difference(r, inverts && has_copied_padding(r->merges));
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

static bool has_bytes_to_keep(tc_merged_words merges)
{
    for (size_t i = 0; i < merges.n_items; i++)
        if (merges.items[i].to_keep)
            return true;
    return false;
}

/* Each build has its own static variables, which this replay must leave as they were. */
static outcome replay_merges(const replayer *r, const tc_host_code *build)
{
    const void *statics = tc_extent_save(build->image->statics, r->scratch);
    const outcome out = replay(r, build, true);
    if (statics)
        tc_extent_restore(build->image->statics, statics);
    return out;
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

static void compare_builds(const replayer *r, const tc_host_code *code)
{
    outcome inverted = {.differs_at = TC_NO_ADDRESS};
    if (has_bytes_to_keep(r->merges))
        inverted = replay_merges(r, code->replays);
    if (report_timeout(r, &inverted))
        return;
    for (size_t i = 0; i < code->n_replays; i++) {
        const outcome out = replay(r, &code->replays[i], false);
        if (report_timeout(r, &out) || out.report.has_overrun)
            return;
        if (has_parted(&out)) {
            blame_local(&out);
            return;
        }
    }
    if (has_parted(&inverted))
        blame_merge(r, &inverted);
}

void tc_replay_vertex(const tc_turn *turn, const void *state, tc_arena *scratch,
                      tc_turn_result *result)
{
    tc_host_worker *worker = &tc_host_running;
    const tc_host_code *code = worker->code;
    replayer r = {turn,
                  state,
                  scratch,
                  result,
                  code->image,
                  *turn->program,
                  tc_merges_since(turn->checker, worker->first_merge)};
    r.without_traps.traps = false;
    worker->program = &r.without_traps;

    /* After such faults the outputs mean nothing, but an overrun of the stack may be their cause.
     */
    const bool has_timed_out = turn->program->findings->n_of_kind[TC_TIMEOUT] > 0;
    if (!result->was_stopped && !worker->views.has_strayed) {
        compare_builds(&r, code);
    } else if (!has_timed_out && (result->has_tainted_process || worker->has_stored_to_stack)) {
        const outcome out = replay(&r, code->replays, false);
        report_timeout(&r, &out);
    }
    worker->program = turn->program;
}

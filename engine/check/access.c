/* Decides which rule, if any, an access breaks: alignment, bounds, inputs, unwritten bytes and
 * races. fault.c words the finding. */
#include "engine/check/access.h"

#include "engine/check/doubt.h"
#include "engine/check/fault.h"
#include "engine/check/merge.h"
#include "engine/check/race.h"
#include "engine/check/rights.h"
#include "engine/check/state.h"
#include "engine/check/whole.h"

/* Keeps a stray access inside some window's reach, so that it is traced and later cleared. */
static void extend_reach(tc_windows windows, tc_interval range)
{
    tc_window *window = tc_windows_near(windows, range.start);
    window->reach.start = TC_MIN(window->reach.start, range.start);
    window->reach.end = TC_MAX(window->reach.end, range.end);
}

static void judge_irregular(tc_context *context, const tc_access *access, tc_interval range)
{
    extend_reach(context->checker->windows, range);
    if (!access->is_store && context->follows_unwritten)
        context->excused = tc_rights_unloadable(context->checker, range);
    if (!tc_merge_excuses(context, access, range) && tc_rights_report(context, access, range))
        context->excused = 0;
    if (access->is_store)
        tc_race_check(context, access, range);
}

/* Whether an access is so far from the window that it meant that it would be taken for another's.
 * Two fields may share a tensor's block, and then neither is a stranger to the other. */
static bool is_stray(const tc_checker *checker, const tc_access *access, tc_interval range)
{
    const tc_window *meant = access->meant;
    if (!meant)
        return false;
    const uint64_t slack = access->is_store ? 0 : meant->field->overread_bytes;
    if (range.start >= meant->bounds.start && range.start < meant->bounds.end + slack)
        return false;
    const tc_span near = tc_windows_near(checker->windows, range.start)->span;
    return near.tensor != meant->span.tensor || near.block != meant->span.block;
}

static void report_stray(const tc_context *context, const tc_access *access, tc_interval range)
{
    tc_context blaming = *context;
    blaming.blamed = access->meant;
    extend_reach(context->checker->windows, range);
    tc_fault_forbidden(&blaming, access->is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ,
                       access, range.start);
}

bool tc_access_blame_stray(const tc_context *context, const tc_access *access)
{
    const uint32_t start = (uint32_t)access->address;
    const tc_interval range = {start, start + (uint32_t)access->size_bytes};
    if (!is_stray(context->checker, access, range))
        return false;
    tc_fault_withdraw(context, access);
    report_stray(context, access, range);
    return true;
}

/* Raced bytes that are being followed count as unwritten, and not as loaded. */
static void mark_irregular_load(tc_context *context, const tc_access *load, tc_interval range)
{
    const uint8_t raced = tc_doubts_raced_bytes(context, load);
    const uint32_t step = raced ? 1 : range.end - range.start;
    context->excused |= raced;
    for (uint32_t at = range.start; at < range.end; at += step) {
        if (raced >> (at - range.start) & 1)
            continue;
        const tc_interval part = {at, at + step};
        tc_race_check(context, load, part);
        tc_shadow_mark_load(context->shadow, part, context->stamp | load->site, false);
    }
}

static void judge_by_marks(tc_context *context, const tc_access *access, tc_interval range)
{
    const uint8_t others = (uint8_t)context->others;
    const bool is_allowed = access->is_store
                                ? tc_shadow_allows_store(context->shadow, range, others)
                                : tc_shadow_allows_load(context->shadow, range, others);
    if (is_stray(context->checker, access, range))
        report_stray(context, access, range);
    else if (!is_allowed)
        judge_irregular(context, access, range);
    if (access->is_store)
        tc_shadow_mark_store(context->shadow, range, context->stamp | access->site, is_allowed);
    else if (is_allowed)
        tc_shadow_mark_load(context->shadow, range, context->stamp | access->site, true);
    else
        mark_irregular_load(context, access, range);
}

bool tc_access_check(tc_context *context, const tc_access *access)
{
    const tc_device *device = context->checker->program->device;
    if (access->address < device->first_address || access->address > device->end_address ||
        access->size_bytes > device->end_address - (uint64_t)access->address ||
        !context->checker->windows.n_items)
        return false;
    const uint32_t start = (uint32_t)access->address;
    const tc_interval range = {start, start + (uint32_t)access->size_bytes};
    if (start & (access->align - 1))
        tc_fault_misaligned(context, access);
    context->excused = 0;
    if (!context->checker->is_unmarked || !tc_whole_take(context, access, range))
        judge_by_marks(context, access, range);
    *(access->is_store ? &context->stores : &context->loads) += (access->size_bytes + 7) / 8;
    return true;
}

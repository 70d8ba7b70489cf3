/* Decides which rule, if any, an access breaks: alignment, bounds, inputs, unwritten bytes and
 * races. fault.c words the finding. */
#include "engine/check/access.h"

#include "engine/check/doubt.h"
#include "engine/check/fault.h"
#include "engine/check/race.h"
#include "engine/check/state.h"

#include <string.h>

static bool holds(tc_interval interval, uint32_t address)
{
    return address >= interval.start && address < interval.end;
}

/* The rule that the shadow's rights are a cache of. */
static bool is_permitted(const tc_checker *checker, uint32_t address, bool is_store)
{
    const tc_shadow *shadow = checker->shadow;
    if (is_store ? shadow->readers[address] & TC_MARK_MAY_STORE
                 : shadow->writers[address] & TC_MARK_MAY_LOAD)
        return true;
    const uint8_t past = shadow->past_writers[address];
    const bool was_stored =
        (shadow->writers[address] & TC_MARK_CONTEXTS) || (past && !(past & TC_MARK_EARLIER_VERTEX));
    for (size_t i = 0; i < checker->windows.n_items; i++) {
        const tc_window *window = &checker->windows.items[i];
        const bool may_store = window->field->role != TC_ROLE_IN;
        if (holds(window->bounds, address) &&
            (is_store ? may_store
                      : tc_checker_tile(checker)->authors[address] || (may_store && was_stored)))
            return true;
    }
    return false;
}

/* Why a byte that is not permitted is a fault; TC_NOTE if it is none. *until is where the same
 * answer ends. */
static tc_kind judge_byte(tc_windows windows, uint32_t address, bool is_store, uint32_t *until)
{
    tc_kind kind = is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ;
    *until = UINT32_MAX;
    for (size_t i = 0; i < windows.n_items; i++) {
        const tc_window *window = &windows.items[i];
        if (holds(window->bounds, address)) {
            *until = window->bounds.end;
            return is_store ? TC_INPUT_MODIFIED : TC_UNINITIALISED_READ;
        }
        const uint64_t overread_end = (uint64_t)window->bounds.end + window->field->overread_bytes;
        if (address < window->bounds.start) {
            *until = TC_MIN(*until, window->bounds.start);
        } else if (!is_store && address < overread_end) {
            *until = (uint32_t)TC_MIN(*until, overread_end);
            kind = TC_NOTE;
        }
    }
    return kind;
}

static uint32_t first_forbidden(const tc_checker *checker, tc_interval range, bool is_store)
{
    while (range.start < range.end && is_permitted(checker, range.start, is_store))
        range.start++;
    return range.start;
}

/* Whether a load copies structs of one field, and all that it lacks is their padding. */
static bool lacks_only_padding(const tc_context *context, tc_interval range)
{
    const tc_checker *checker = context->checker;
    const tc_interval bounds = tc_windows_near(checker->windows, range.start)->bounds;
    if (!context->is_padding || range.start < bounds.start || range.end > bounds.end)
        return false;
    static uint8_t is_unwritten[TC_ADDRESS_END];
    const uint32_t size_bytes = range.end - range.start;
    for (uint32_t i = 0; i < size_bytes; i++)
        is_unwritten[i] = !is_permitted(checker, range.start + i, false);
    return !memchr(is_unwritten, true, size_bytes) || context->is_padding(is_unwritten, size_bytes);
}

/* Returns whether any byte was at fault. */
static bool report_forbidden_bytes(const tc_context *context, const tc_access *access,
                                   tc_interval range)
{
    const tc_checker *checker = context->checker;
    const uint32_t silent = TC_KIND_BIT(TC_NOTE) |
                            (context->follows_unwritten ? TC_KIND_BIT(TC_UNINITIALISED_READ) : 0);
    uint32_t reported = silent;
    if (!access->is_store && lacks_only_padding(context, range))
        return false;
    for (uint32_t at; (at = first_forbidden(checker, range, access->is_store)) < range.end;) {
        const tc_kind kind = judge_byte(checker->windows, at, access->is_store, &range.start);
        if (!(reported & TC_KIND_BIT(kind)))
            tc_fault_forbidden(context, kind, access, at);
        reported |= TC_KIND_BIT(kind);
    }
    return reported != silent;
}

/* A bit for each of the first eight bytes that may not be loaded. */
static uint8_t unloadable_bytes(const tc_checker *checker, tc_interval range)
{
    uint8_t bytes = 0;
    for (uint32_t i = 0; i < TC_MIN(range.end - range.start, 8); i++)
        bytes |= (uint8_t)(!is_permitted(checker, range.start + i, false) << i);
    return bytes;
}

uint8_t tc_access_merged_bytes(const tc_context *context, uint32_t word_address)
{
    if (!(context->shadow->merging[word_address / 4] & context->me))
        return 0;
    return unloadable_bytes(context->checker, (tc_interval){word_address, word_address + 4});
}

static bool is_in_word_of_narrow_output(const tc_context *context, tc_interval range)
{
    const tc_windows windows = context->checker->windows;
    const tc_interval word = {range.start & ~3u, (range.start & ~3u) + 4};
    if (range.end > word.end || (range.end - range.start != 4 && !context->follows_unwritten))
        return false;
    for (size_t i = 0; i < windows.n_items; i++) {
        const tc_window *window = &windows.items[i];
        if (window->field->role != TC_ROLE_IN && window->span.tensor &&
            tc_type_size(window->span.tensor->type) < 4 &&
            TC_MAX(word.start, window->bounds.start) < TC_MIN(word.end, window->bounds.end))
            return true;
    }
    return false;
}

static void begin_merge(const tc_context *context, const tc_access *load)
{
    tc_checker *checker = context->checker;
    const uint32_t address = (uint32_t)load->address & ~3u;
    tc_merge *merges =
        tc_arena_grow(checker->program->arena, checker->merges, checker->n_merges, sizeof *merges);
    if (!merges)
        return;
    tc_merge merge = {.address = address,
                      .context = context->number,
                      .to_keep = unloadable_bytes(checker, (tc_interval){address, address + 4}),
                      .load = *load,
                      .cycle = context->cycle};
    for (uint32_t i = 0; i < 4; i++)
        if (!tc_checker_tile(checker)->authors[address + i] &&
            !tc_shadow_writers(context->shadow, address + i))
            merge.unwritten |= (uint8_t)(1 << i);
    merges[checker->n_merges++] = merge;
    checker->merges = merges;
    context->shadow->merging[address / 4] |= (uint8_t)context->me;
}

tc_merges tc_merges_since(const tc_checker *checker, size_t first_merge)
{
    const size_t n_items = checker->n_merges - first_merge;
    return (tc_merges){n_items, n_items ? checker->merges + first_merge : NULL};
}

void tc_access_finish_merges(const tc_context *context)
{
    for (size_t i = context->first_merge; i < context->checker->n_merges; i++) {
        tc_merge *merge = &context->checker->merges[i];
        if (merge->context != context->number)
            continue;
        const tc_interval word = {merge->address, merge->address + 4};
        uint8_t stored = (uint8_t)context->me;
        context->shadow->merging[word.start / 4] &= (uint8_t)~stored;
        for (uint32_t at = word.start; at < word.end; at++)
            stored &= tc_shadow_writers(context->shadow, at);
        if (stored)
            continue;
        merge->to_keep = 0;
        tc_context then = *context;
        then.cycle = merge->cycle;
        const uint32_t start = (uint32_t)merge->load.address;
        report_forbidden_bytes(&then, &merge->load,
                               (tc_interval){start, start + (uint32_t)merge->load.size_bytes});
    }
}

/* Keeps a stray access inside some window's reach, so that it is traced and later cleared. */
static void extend_reach(tc_windows windows, tc_interval range)
{
    tc_window *window = tc_windows_near(windows, range.start);
    window->reach.start = TC_MIN(window->reach.start, range.start);
    window->reach.end = TC_MAX(window->reach.end, range.end);
}

static void judge_irregular(tc_context *context, const tc_access *access, tc_interval range)
{
    const tc_checker *checker = context->checker;
    extend_reach(checker->windows, range);
    const bool may_merge = is_in_word_of_narrow_output(context, range);
    const bool is_merging = may_merge && context->shadow->merging[range.start / 4] & context->me;
    if (!access->is_store && (may_merge || context->follows_unwritten))
        context->excused = unloadable_bytes(checker, range);
    if (may_merge && !is_merging && context->excused)
        begin_merge(context, access);
    else if (!is_merging && report_forbidden_bytes(context, access, range))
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
    *(access->is_store ? &context->stores : &context->loads) += (access->size_bytes + 7) / 8;
    return true;
}

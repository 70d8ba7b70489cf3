/* Walks a window's marks, run by run, and joins runs of equal length and spacing. */
#include "engine/check/ranges.h"

#include "engine/support/hash.h"

typedef struct {
    tc_arena *arena;
    tc_step_outcome *step;
    int64_t address_to_start;
    uint32_t opened_at[TC_CONTEXTS_MAX];
    tc_range growing[TC_CONTEXTS_MAX];
} collector;

static void emit(const tc_range *range, tc_arena *arena, tc_step_outcome *step)
{
    if (range->count == 0)
        return;
    if (step->n_ranges == TC_RANGES_PER_STEP) {
        const int64_t numbers[] = {range->tile,  range->worker, range->tensor, range->is_write,
                                   range->start, range->length, range->stride, range->count};
        step->dropped_ranges_hash =
            tc_hash_short(numbers, sizeof numbers, step->dropped_ranges_hash);
        step->n_dropped_ranges++;
        return;
    }
    tc_range *ranges = tc_arena_grow(arena, step->ranges, step->n_ranges, sizeof *ranges);
    if (!ranges)
        return;
    ranges[step->n_ranges++] = *range;
    step->ranges = ranges;
}

static tc_range empty_range(tc_span span, uint32_t context, bool is_write)
{
    return (tc_range){.tile = tc_span_tile(span),
                      .worker = context,
                      .tensor = span.tensor->number,
                      .block = (uint32_t)span.block,
                      .is_write = is_write};
}

static void add_run(collector *c, uint32_t context, uint32_t end)
{
    tc_range *range = &c->growing[context];
    const int64_t start = c->opened_at[context] + c->address_to_start;
    const uint32_t length = end - c->opened_at[context];
    if (range->count == 1 && range->length == length)
        range->stride = (uint32_t)(start - range->start);
    if (range->count && range->length == length &&
        start == range->start + (int64_t)range->count * range->stride) {
        range->count++;
        return;
    }
    emit(range, c->arena, c->step);
    range->start = start;
    range->length = length;
    range->stride = 0;
    range->count = 1;
}

/* Returns whether any context has a mark. */
static bool collect(collector *c, const tc_window *window, const uint8_t *marks, bool is_write)
{
    uint32_t open = 0, seen = 0;
    for (uint32_t at = window->reach.start;; at = tc_shadow_run_end(marks, at, window->reach.end)) {
        const uint32_t here = at < window->reach.end ? marks[at] & TC_MARK_CONTEXTS : 0;
        for (uint32_t changed = here ^ open; changed; changed &= changed - 1) {
            const uint32_t context = (uint32_t)__builtin_ctz(changed), bit = 1u << context;
            if (!(seen & bit))
                c->growing[context] = empty_range(window->span, context, is_write);
            seen |= bit;
            if (here & bit)
                c->opened_at[context] = at;
            else
                add_run(c, context, at);
        }
        open = here;
        if (at == window->reach.end)
            break;
    }
    for (uint32_t left = seen; left; left &= left - 1)
        emit(&c->growing[__builtin_ctz(left)], c->arena, c->step);
    return seen != 0;
}

bool tc_ranges_collect(const tc_shadow *shadow, const tc_window *window, tc_arena *arena,
                       tc_step_outcome *step)
{
    const tc_tensor *tensor = window->span.tensor;
    const tc_block *block = &tensor->blocks[window->span.block];
    collector c; /* its arrays are large, and set as each context is met */
    c.arena = arena;
    c.step = step;
    c.address_to_start = (int64_t)(block->first * tc_type_size(tensor->type)) - block->address;
    collect(&c, window, shadow->readers, false);
    return collect(&c, window, shadow->writers, true);
}

void tc_ranges_add_whole(const tc_window *window, tc_arena *arena, tc_step_outcome *step)
{
    tc_range range = empty_range(window->span, tc_stamp_context(window->whole_stamp),
                                 window->whole_use == TC_STORED_WHOLE);
    range.start = (int64_t)(tc_span_first(window->span) * tc_type_size(window->span.tensor->type));
    range.length = tc_span_bytes(window->span);
    range.count = 1;
    emit(&range, arena, step);
}

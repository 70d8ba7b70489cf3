/* Keeps the list of the words that contexts are merging into. */
#include "engine/check/merge.h"

#include "engine/check/fault.h"
#include "engine/check/rights.h"
#include "engine/check/state.h"

#include <string.h>

uint8_t tc_merge_kept_bytes(const tc_context *context, uint32_t word_address)
{
    if (!(context->shadow->merging[word_address / 4] & context->me))
        return 0;
    return tc_rights_unloadable(context->checker, (tc_interval){word_address, word_address + 4});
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

static bool lacks_only_padding(const tc_context *context, tc_interval load)
{
    const tc_checker *checker = context->checker;
    const tc_window *window = tc_windows_near(checker->windows, load.start);
    const tc_interval bounds = window->bounds;
    if (!context->is_padding || load.start < bounds.start || load.end > bounds.end)
        return false;
    static uint8_t is_unwritten[TC_ADDRESS_END];
    for (uint32_t at = load.start; at < load.end; at++)
        is_unwritten[at - load.start] = !tc_rights_permit(checker, at, false);
    /* Whole elements with no member beside them are padding only in a copy made word by word, and
     * nobody makes one of those with floats. */
    const tc_tensor *tensor = window->span.tensor;
    const bool is_alone = tensor && load.end - load.start >= tc_type_size(tensor->type) &&
                          !memchr(is_unwritten, false, load.end - load.start);
    if (!memchr(is_unwritten, true, load.end - load.start) ||
        (is_alone && tc_types[tensor->type].type_class == TC_FLOATING) ||
        !context->is_padding(is_unwritten,
                             (tc_interval){load.start - bounds.start, load.end - bounds.start},
                             bounds.end - bounds.start))
        return false;
    if (is_alone)
        tc_findings_add(checker->program->findings, TC_NOTE,
                        "the kernel loaded elements of %s that nothing had written, and they were "
                        "taken for the padding of a struct",
                        tensor->name);
    return true;
}

static uint8_t find_neighbours(const tc_checker *checker, uint32_t word_address)
{
    uint8_t in_tensor = 0, in_field = 0;
    for (size_t i = 0; i < checker->windows.n_items; i++) {
        const tc_window *window = &checker->windows.items[i];
        const tc_span block = tc_span_block(window->span.tensor, window->span.block);
        for (uint32_t byte = 0, at = word_address; block.tensor && byte < 4; byte++, at++) {
            in_tensor |= (uint8_t)((at - tc_span_address(block) < tc_span_bytes(block)) << byte);
            if (window->field->role != TC_ROLE_IN)
                in_field |=
                    (uint8_t)((at >= window->bounds.start && at < window->bounds.end) << byte);
        }
    }
    return in_tensor & (uint8_t)~in_field;
}

static void begin_merge(const tc_context *context, const tc_access *load, uint32_t address,
                        bool is_padding)
{
    tc_checker *checker = context->checker;
    tc_merged_word *merges =
        tc_arena_grow(checker->program->arena, checker->merges, checker->n_merges, sizeof *merges);
    if (!merges)
        return;
    tc_merged_word merge = {.address = address,
                            .context = context->number,
                            .to_keep =
                                tc_rights_unloadable(checker, (tc_interval){address, address + 4}),
                            .is_padding = is_padding,
                            .load = *load,
                            .cycle = context->cycle};
    if (checker->program->has_users_steps) {
        merge.neighbours = find_neighbours(checker, address);
        memcpy(merge.were, tc_checker_tile(checker)->bytes + address, sizeof merge.were);
        memcpy(merge.authors, tc_checker_tile(checker)->authors + address, sizeof merge.authors);
    }
    for (uint32_t i = 0; i < 4; i++)
        if (!tc_checker_tile(checker)->authors[address + i] &&
            !tc_shadow_writers(context->shadow, address + i))
            merge.unwritten |= (uint8_t)(1 << i);
    merges[checker->n_merges++] = merge;
    checker->merges = merges;
    context->shadow->merging[address / 4] |= (uint8_t)context->me;
}

static void begin_copying_padding(const tc_context *context, const tc_access *load,
                                  tc_interval range)
{
    for (uint32_t word = range.start & ~3u; word < range.end; word += 4)
        if (!(context->shadow->merging[word / 4] & context->me) &&
            tc_rights_unloadable(context->checker, (tc_interval){word, word + 4}))
            begin_merge(context, load, word, true);
}

bool tc_merge_excuses(const tc_context *context, const tc_access *access, tc_interval range)
{
    const bool may_merge = is_in_word_of_narrow_output(context, range);
    if (may_merge && context->shadow->merging[range.start / 4] & context->me)
        return true;
    if (access->is_store)
        return false;
    if (may_merge && tc_rights_unloadable(context->checker, range))
        begin_merge(context, access, range.start & ~3u, false);
    else if (lacks_only_padding(context, range))
        begin_copying_padding(context, access, range);
    else
        return false;
    return true;
}

tc_merged_words tc_merges_since(const tc_checker *checker, size_t first_merge)
{
    const size_t n_items = checker->n_merges - first_merge;
    return (tc_merged_words){n_items, n_items ? checker->merges + first_merge : NULL};
}

static void check_neighbours(const tc_context *context, const tc_merged_word *merge)
{
    const uint8_t *bytes = tc_checker_tile(context->checker)->bytes + merge->address;
    for (uint32_t i = 0; i < sizeof merge->were; i++) {
        if (!(merge->neighbours >> i & 1) || bytes[i] == merge->were[i])
            continue;
        tc_phrase what = {""};
        tc_phrase_add(&what,
                      "stores a whole word, and so changes %s, which this vertex may not write; a "
                      "merge must put such bytes back as they were",
                      tc_fault_name_element(context, merge->address + i).text);
        tc_fault_at_last_store(context, TC_OUT_OF_BOUNDS_WRITE, merge->address + i, what.text);
        return;
    }
}

void tc_merge_finish_all(const tc_context *context)
{
    for (size_t i = context->first_merge; i < context->checker->n_merges; i++) {
        tc_merged_word *merge = &context->checker->merges[i];
        if (merge->context != context->number)
            continue;
        const tc_interval word = {merge->address, merge->address + 4};
        uint8_t stored = (uint8_t)context->me;
        context->shadow->merging[word.start / 4] &= (uint8_t)~stored;
        for (uint32_t at = word.start; at < word.end; at++)
            stored &= tc_shadow_writers(context->shadow, at);
        if (stored)
            check_neighbours(context, merge);
        if (stored || merge->is_padding)
            continue;
        tc_context then = *context;
        then.cycle = merge->cycle;
        const uint32_t start = (uint32_t)merge->load.address;
        const tc_interval load = {start, start + (uint32_t)merge->load.size_bytes};
        merge->is_padding = lacks_only_padding(context, load);
        if (!merge->is_padding && tc_rights_report(&then, &merge->load, load))
            merge->to_keep = 0;
    }
}

/* Blanks a stretch of elements, and if the failure goes, each of its halves. Values stay within an
 * input's range, and a sorted one stays sorted. */
#include "tools/search/shrink_data.h"

#include "engine/numeric/element.h"

#include <math.h>

enum { VALUES_SIMPLIFIED = 64 }; /* of each input */

static double value_at(const tc_tensor *input, uint64_t index)
{
    return tc_element_to_double(input->type, input->metadata,
                                tc_element_get(input->type, input->initial, index));
}

static bool keeps_order(const tc_tensor *input, uint64_t first, uint64_t end)
{
    return !input->fill.is_sorted ||
           ((first == 0 || value_at(input, first - 1) <= value_at(input, first)) &&
            (end == input->n_elems || value_at(input, end - 1) <= value_at(input, end)));
}

static bool holds_only(const tc_tensor *input, uint64_t first, uint64_t end, uint64_t bits)
{
    while (first < end && tc_element_get(input->type, input->initial, first) == bits)
        first++;
    return first == end;
}

static bool offer(tc_shrinker *s, size_t number, uint64_t first, uint64_t end, uint64_t bits)
{
    tc_variant candidate = s->best;
    candidate.inputs =
        tc_arena_copy(&s->scratch, s->best.inputs, s->best.n_inputs * sizeof(tc_tensor));
    tc_tensor *input = candidate.inputs ? &candidate.inputs[number] : NULL;
    uint8_t *values = input ? tc_input_edit(input, &s->scratch) : NULL;
    for (uint64_t i = first; values && i < end; i++)
        tc_element_set(input->type, values, i, bits);
    return (!values || keeps_order(input, first, end)) && tc_shrinker_offer(s, &candidate, true);
}

static bool blank(tc_shrinker *s, size_t number, uint64_t first, uint64_t end, uint64_t bits)
{
    if (!tc_shrinker_may_go_on(s) || holds_only(&s->best.inputs[number], first, end, bits))
        return false;
    if (offer(s, number, first, end, bits))
        return true;
    if (end - first == 1)
        return false;
    const uint64_t middle = first + (end - first) / 2;
    const bool has_changed = blank(s, number, first, middle, bits);
    return blank(s, number, middle, end, bits) || has_changed;
}

/* Each value may become only one that is earlier in this list, so the rounds come to an end. */
static bool simplify(tc_shrinker *s, size_t number, uint64_t index)
{
    const tc_tensor input = s->best.inputs[number];
    const double now = value_at(&input, index), plainer[] = {1, -1, trunc(now)};
    for (size_t i = 0; i < TC_COUNT(plainer) && plainer[i] != now && isfinite(plainer[i]); i++) {
        uint64_t bits;
        const bool is_in_range = !input.fill.has_range ||
                                 (plainer[i] >= input.fill.low && plainer[i] <= input.fill.high);
        if (is_in_range && tc_element_from_double(input.type, input.metadata, plainer[i], &bits) &&
            tc_element_to_double(input.type, input.metadata, bits) == plainer[i] &&
            offer(s, number, index, index + 1, bits))
            return true;
    }
    return false;
}

bool tc_shrink_data(tc_shrinker *s)
{
    bool has_changed = false;
    for (size_t i = 0; i < s->best.n_inputs; i++) {
        const tc_tensor input = s->best.inputs[i];
        const uint64_t n_elems = input.n_elems;
        const uint64_t bits = tc_fill_nearest_zero(input.type, input.metadata, &input.fill);
        has_changed |= blank(s, i, 0, n_elems, bits);
        for (uint64_t j = 0, n_left = VALUES_SIMPLIFIED; j < n_elems && n_left; j++) {
            if (holds_only(&s->best.inputs[i], j, j + 1, bits) || !tc_shrinker_may_go_on(s))
                continue;
            n_left--;
            has_changed |= simplify(s, i, j);
        }
    }
    return has_changed;
}

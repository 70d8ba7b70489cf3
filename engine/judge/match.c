/* Compares values in long ranges with memcmp, and looks at single elements only where that fails.
 */
#include "engine/judge/match.h"

#include "engine/ipu/guard.h"
#include "engine/ipu/memory.h"
#include "engine/numeric/element.h"

#include <math.h>

enum { RANGE_ELEMS = 4096 };

typedef enum { UNWRITTEN, MAYBE_WRITTEN, WRITTEN } written_state;

/* Where the model did not see the store (a merged word, or results from elsewhere), poison may be
 * what was written or what was left. */
static written_state state_of(const tc_match *match, uint64_t index)
{
    const tc_type type = match->tensor->type;
    const uint32_t size = tc_type_size(type);
    if (!match->authors)
        return WRITTEN;
    const uint8_t *authors = match->authors + index * size;
    if (memchr(authors, TC_BY_NOBODY, size))
        return UNWRITTEN;
    const bool is_unseen = authors[0] >= TC_BY_MERGE || authors[0] == TC_BY_HOST;
    const uint64_t untouched =
        match->initial ? tc_element_get(type, match->initial, index) : tc_poison_bits(type);
    return is_unseen && tc_element_get(type, match->values, index) == untouched ? MAYBE_WRITTEN
                                                                                : WRITTEN;
}

static bool has_written_byte(const tc_match *match, uint64_t index)
{
    const uint32_t size = tc_type_size(match->tensor->type);
    for (uint32_t i = 0; i < size; i++)
        if (match->authors[index * size + i] != TC_BY_NOBODY &&
            match->authors[index * size + i] < TC_BY_MERGE)
            return true;
    return false;
}

bool tc_match_is_partly_written(const tc_match *match, uint64_t index)
{
    return state_of(match, index) == UNWRITTEN && has_written_byte(match, index);
}

bool tc_match_may_be_unwritten(const tc_match *match, uint64_t index)
{
    return state_of(match, index) == MAYBE_WRITTEN;
}

static bool is_close(const tc_match *match, uint64_t expected, uint64_t actual)
{
    const tc_tensor *tensor = match->tensor;
    const bool expects_nan = tc_element_is_nan(tensor->type, expected);
    if (expects_nan || tc_element_is_nan(tensor->type, actual))
        return expects_nan && tc_element_is_nan(tensor->type, actual) && !tensor->is_copied;
    if (!match->tolerance.is_set)
        return false;
    const double wanted = tc_element_to_double(tensor->type, tensor->metadata, expected);
    const double error =
        fabs(tc_element_to_double(tensor->type, tensor->metadata, actual) - wanted);
    if (!isfinite(error))
        return false;
    /* Two 64-bit integers can be one double, so an error of 0 proves nothing. */
    const double allowed = fmax(match->tolerance.abs, match->tolerance.rel * fabs(wanted));
    return tc_element_distance(tensor->type, expected, actual) <= match->tolerance.ulp ||
           (allowed > 0 && error <= allowed);
}

bool tc_match_agrees(const tc_match *match, uint64_t expected, uint64_t actual)
{
    return actual == expected || is_close(match, expected, actual);
}

static bool agrees(const tc_match *match, const uint8_t *wanted, uint64_t index, uint64_t actual)
{
    return tc_match_agrees(match, tc_element_get(match->tensor->type, wanted, index), actual);
}

tc_want tc_match_want(const tc_match *match, uint64_t index)
{
    return match->wants ? (tc_want)match->wants[index] : TC_WANT_VALUE;
}

tc_kind tc_match_element(const tc_match *match, uint64_t index)
{
    const tc_want want = tc_match_want(match, index);
    const written_state state = state_of(match, index);
    if (want == TC_WANT_ANYTHING)
        return TC_NOTE;
    if (want == TC_WANT_UNWRITTEN)
        return state == WRITTEN || tc_match_is_partly_written(match, index) ? TC_MISMATCH : TC_NOTE;
    if (state == UNWRITTEN)
        return TC_OUTPUT_UNWRITTEN;
    if (!match->expected)
        return TC_NOTE;
    const tc_type type = match->tensor->type;
    const uint64_t actual = tc_element_get(type, match->values, index);
    if (want == TC_WANT_ANY_NAN ? tc_element_is_nan(type, actual)
                                : agrees(match, match->expected, index, actual))
        return TC_NOTE;
    if (match->alternatives && agrees(match, match->alternatives, index, actual))
        return TC_NOTE;
    return state == MAYBE_WRITTEN && !match->initial ? TC_OUTPUT_UNWRITTEN : TC_MISMATCH;
}

static bool is_plainly_right(const tc_match *match, uint64_t first, uint64_t n_elems)
{
    const uint32_t size = tc_type_size(match->tensor->type);
    const size_t start = first * size, n_bytes = n_elems * size;
    static const uint8_t all_values[RANGE_ELEMS] = {TC_WANT_VALUE};
    return (!match->wants || memcmp(match->wants + first, all_values, n_elems) == 0) &&
           (!match->authors || !memchr(match->authors + start, TC_BY_NOBODY, n_bytes)) &&
           (!match->expected ||
            memcmp(match->expected + start, match->values + start, n_bytes) == 0);
}

tc_misses tc_match_all(const tc_match *match)
{
    tc_misses misses = {0};
    for (uint64_t first = 0; first < match->n_elems; first += RANGE_ELEMS) {
        const uint64_t end = TC_MIN(first + RANGE_ELEMS, match->n_elems);
        if (is_plainly_right(match, first, end - first))
            continue;
        for (uint64_t index = first; index < end; index++) {
            const tc_kind kind = tc_match_element(match, index);
            tc_missed_elements *missed = kind == TC_MISMATCH ? &misses.wrong : &misses.unwritten;
            if (kind != TC_NOTE && missed->count++ == 0)
                missed->first = index;
        }
    }
    return misses;
}

/* Judges some plainly wrong results in place of the kernel's. A sound tolerance refuses each of
 * them within a few elements, so this costs next to nothing. */
#include "engine/judge/tolerance.h"

#include "engine/numeric/element.h"

#include <math.h>

/* Gives one element of a wrong result. */
typedef uint64_t impostor(const tc_match *match, uint64_t index);

static double expected_value(const tc_match *match, uint64_t index)
{
    const tc_tensor *tensor = match->tensor;
    return tc_element_to_double(tensor->type, tensor->metadata,
                                tc_element_get(tensor->type, match->expected, index));
}

static uint64_t farthest(const tc_match *match, uint64_t index)
{
    const tc_type type = match->tensor->type;
    const uint64_t expected = tc_element_get(type, match->expected, index);
    const uint64_t lowest = tc_element_lowest(type), highest = tc_element_highest(type);
    return tc_element_distance(type, expected, lowest) >
                   tc_element_distance(type, expected, highest)
               ? lowest
               : highest;
}

static uint64_t zero(const tc_match *match, uint64_t index)
{
    (void)match, (void)index;
    return 0;
}

static uint64_t unchanged(const tc_match *match, uint64_t index)
{
    return tc_element_get(match->tensor->type, match->initial ? match->initial : match->expected,
                          index);
}

static uint64_t halved(const tc_match *match, uint64_t index)
{
    const tc_tensor *tensor = match->tensor;
    const double value = expected_value(match, index) / 2;
    uint64_t bits = 0;
    /* An integer is rounded away from zero, to stay within a factor of two. */
    if (!tc_element_from_double(tensor->type, tensor->metadata, value, &bits))
        tc_element_from_double(tensor->type, tensor->metadata, round(value), &bits);
    return bits;
}

/* Halved instead, if the type cannot hold that. */
static uint64_t doubled(const tc_match *match, uint64_t index)
{
    const tc_tensor *tensor = match->tensor;
    uint64_t bits = 0;
    return tc_element_from_double(tensor->type, tensor->metadata, 2 * expected_value(match, index),
                                  &bits)
               ? bits
               : halved(match, index);
}

static bool passes_though_wrong(const tc_match *match, impostor *element)
{
    const tc_type type = match->tensor->type;
    bool is_wrong = false;
    for (uint64_t index = 0; index < match->n_elems; index++) {
        if (tc_match_want(match, index) != TC_WANT_VALUE || !isfinite(expected_value(match, index)))
            continue;
        const uint64_t expected = tc_element_get(type, match->expected, index);
        const uint64_t bits = element(match, index);
        if (!tc_match_agrees(match, expected, bits))
            return false;
        is_wrong |= tc_element_distance(type, expected, bits) != 0;
    }
    return is_wrong;
}

const char *tc_tolerance_find_impostor(const tc_match *match)
{
    static const struct {
        impostor *element;
        const char *name;
    } impostors[] = {{farthest, "any finite result"},
                     {zero, "a result of all zeros"},
                     {unchanged, "the unchanged input"},
                     {doubled, "a result that is off by a factor of two"},
                     {halved, "a result of half the right size"}};
    for (size_t i = 0; match->tolerance.is_set && match->expected && i < TC_COUNT(impostors); i++)
        if (passes_though_wrong(match, impostors[i].element))
            return impostors[i].name;
    return NULL;
}

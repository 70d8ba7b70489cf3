/* Compares each result with the reference and with `expect`, and words the differences. */
#include "engine/judge/results.h"

#include "engine/codelet/spec_data.h"
#include "engine/judge/blame.h"
#include "engine/judge/match.h"
#include "engine/judge/padded_structs.h"
#include "engine/judge/tolerance.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

/* A source of expected values. */
typedef struct {
    const char *name; /* for messages */
    const uint8_t *values, *wants, *alternatives, *authors;
} oracle;

typedef struct {
    tc_piece *piece;
    const tc_model *model;
    const char *oracle_name;
    tc_match match;
} comparison;

static tc_element_text describe(const tc_tensor *tensor, const uint8_t *values, uint64_t index)
{
    return tc_element_describe(tensor->type, tensor->metadata,
                               tc_element_get(tensor->type, values, index));
}

static tc_element_text describe_wanted(const comparison *c, uint64_t index)
{
    if (tc_match_want(&c->match, index) == TC_WANT_UNWRITTEN)
        return (tc_element_text){"not written"};
    if (tc_match_want(&c->match, index) == TC_WANT_ANY_NAN)
        return (tc_element_text){"nan"};
    return describe(c->match.tensor, c->match.expected, index);
}

static tc_place_text describe_alternative(const comparison *c, uint64_t index)
{
    tc_place_text clause = {""};
    const tc_match *match = &c->match;
    const tc_type type = match->tensor->type;
    if (match->alternatives && tc_element_get(type, match->alternatives, index) !=
                                   tc_element_get(type, match->expected, index))
        snprintf(clause.text, sizeof clause.text, " or %s",
                 describe(match->tensor, match->alternatives, index).text);
    return clause;
}

static tc_place_text describe_input(const tc_tensor *tensor, uint64_t index)
{
    tc_place_text clause = {""};
    const tc_tensor *input = tensor->made_from;
    if (input && input->initial && index < input->n_elems)
        snprintf(clause.text, sizeof clause.text, " for the input %s",
                 describe(input, input->initial, index).text);
    return clause;
}

static tc_place_text describe_distance(const comparison *c, uint64_t index)
{
    tc_place_text clause = {""};
    const tc_type type = c->match.tensor->type;
    if (tc_types[type].type_class != TC_FLOATING ||
        tc_match_want(&c->match, index) != TC_WANT_VALUE)
        return clause;
    const uint64_t ulps = tc_element_distance(type, tc_element_get(type, c->match.expected, index),
                                              tc_element_get(type, c->match.values, index));
    if (ulps != UINT64_MAX && ulps != 0)
        snprintf(clause.text, sizeof clause.text, ", %" PRIu64 " ULP away", ulps);
    return clause;
}

static const char *explain_chance(const comparison *c)
{
    const uint8_t chances = c->piece->outcome.chances;
    const tc_type type = c->match.tensor->type;
    if (chances & TC_CHANCE_DRAWN)
        return "; the assembly drew random numbers, so a reference must draw the same ones, as it "
               "can with <tilecheck/prng.h>";
    if (!(chances & TC_CHANCE_ROUNDED) || c->match.alternatives)
        return "";
    if (c->match.tolerance.is_set || (type != TC_HALF && type != TC_QUARTER))
        return "; the assembly rounded stochastically, so 'tolerance' must allow for each such "
               "rounding to go either way";
    return "; the assembly rounded stochastically, so a result may be either neighbour of the "
           "exact value: give the test 'tolerance: {ulp: 1}', or more if it is rounded repeatedly";
}

static void report_mismatch(const comparison *c, tc_missed_elements wrong)
{
    const tc_tensor *tensor = c->match.tensor;
    const tc_element_text expected = describe_wanted(c, wrong.first);
    const tc_element_text actual = describe(tensor, c->match.values, wrong.first);
    const tc_blame blame = tc_blame_element(c->model, tensor, wrong.first);
    tc_finding *finding = tc_findings_add(
        &c->piece->findings, TC_MISMATCH,
        "%s: expected %s%s%s, got %s%s; %" PRIu64 " of %" PRIu64 " element%s differ%s from %s%s%s",
        tc_tensor_name_element(tensor, wrong.first).text, expected.text,
        describe_alternative(c, wrong.first).text, describe_input(tensor, wrong.first).text,
        actual.text, describe_distance(c, wrong.first).text, wrong.count, tensor->n_elems,
        tc_plural(tensor->n_elems), wrong.count == 1 ? "s" : "", c->oracle_name, blame.clause.text,
        explain_chance(c));
    tc_blame_apply(&blame, tensor, (int64_t)wrong.first, finding);
    finding->count = wrong.count;
    finding->expected = tc_arena_printf(&c->piece->arena, "%s", expected.text);
    finding->actual = tc_arena_printf(&c->piece->arena, "%s", actual.text);
}

static bool was_stored(const tc_match *match, uint64_t index)
{
    const uint8_t author = match->authors[index * tc_type_size(match->tensor->type)];
    return author > TC_BY_HOST && !tc_match_may_be_unwritten(match, index);
}

/* The store that came nearest to an unwritten element is most often in the loop that missed it. */
static tc_blame blame_neighbour(const comparison *c, uint64_t index)
{
    const tc_match *match = &c->match;
    for (uint64_t distance = 0; distance < match->n_elems; distance++) {
        const uint64_t sides[] = {index - distance, index + distance};
        for (size_t i = 0; i < TC_COUNT(sides); i++)
            if (sides[i] < match->n_elems && was_stored(match, sides[i]))
                return tc_blame_neighbour(c->model, match->tensor, index, sides[i]);
    }
    return (tc_blame){.tile = tc_blame_element(c->model, match->tensor, index).tile,
                      .worker = -1,
                      .step = TC_NO_STEP};
}

static void report_unwritten(const comparison *c, tc_missed_elements unwritten)
{
    const tc_tensor *tensor = c->match.tensor;
    const tc_blame blame = blame_neighbour(c, unwritten.first);
    const bool is_partial = tc_match_is_partly_written(&c->match, unwritten.first);
    tc_finding *finding = tc_findings_add(
        &c->piece->findings, TC_OUTPUT_UNWRITTEN,
        "%s was %s; %" PRIu64 " of %" PRIu64 " element%s unwritten%s",
        tc_tensor_name_element(tensor, unwritten.first).text,
        is_partial ? "only partly written" : "never written", unwritten.count, tensor->n_elems,
        unwritten.count == 1 ? (tensor->n_elems == 1 ? " is" : "s is") : "s are",
        blame.clause.text);
    tc_blame_apply(&blame, tensor, (int64_t)unwritten.first, finding);
    finding->count = unwritten.count;
    if (c->match.expected)
        finding->expected =
            tc_arena_printf(&c->piece->arena, "%s", describe_wanted(c, unwritten.first).text);
}

/* Returns whether the values agree. */
static bool compare(const comparison *c)
{
    const tc_misses misses = tc_match_all(&c->match);
    if (misses.wrong.count)
        report_mismatch(c, misses.wrong);
    if (misses.unwritten.count)
        report_unwritten(c, misses.unwritten);
    return !misses.wrong.count && !misses.unwritten.count;
}

/* The oracle's values, but the result's own where the judge accepted it, so that a trace shows
 * only the failing elements as different. */
static const uint8_t *wanted_values(const comparison *c)
{
    if (!c->match.expected)
        return NULL;
    const uint32_t size = tc_type_size(c->match.tensor->type);
    uint8_t *wanted =
        tc_arena_copy(&c->piece->arena, c->match.expected, tc_tensor_bytes(c->match.tensor));
    for (uint64_t index = 0; wanted && index < c->match.tensor->n_elems; index++)
        if (tc_match_element(&c->match, index) == TC_NOTE)
            memcpy(wanted + index * size, c->match.values + index * size, size);
    return wanted;
}

static bool judge_tensor(const tc_case *c, tc_piece *piece, const tc_model *model,
                         const tc_tensor *tensor, tc_error *err)
{
    tc_final *final = &piece->finals[tensor->number];
    oracle oracles[2];
    size_t n_oracles = 0;
    if (tensor->expected)
        oracles[n_oracles++] = (oracle){
            tensor->reference_name ? tensor->reference_name : "the reference", tensor->expected,
            tensor->wants, tensor->alternatives, tensor->expected_authors};
    const tc_data *data = tc_spec_data_expectation(c, tensor);
    if (data) {
        oracle *spec = &oracles[n_oracles++];
        *spec = (oracle){.name = "'expect'"};
        if (!tc_spec_data_expected(data, tensor, &piece->arena, &spec->values, &spec->wants, err))
            return false;
    }
    if (n_oracles)
        piece->has_checked_values = final->was_compared = true;
    else
        oracles[n_oracles++] = (oracle){0};
    for (size_t i = 0; i < n_oracles; i++) {
        comparison against = {
            piece,
            model,
            oracles[i].name,
            {.tensor = tensor,
             .n_elems = tensor->n_elems,
             .values = final->values,
             .authors = final->authors,
             .initial = tensor->initial,
             .expected = oracles[i].values,
             .wants = oracles[i].wants,
             .alternatives = oracles[i].alternatives,
             .expected_authors = oracles[i].authors,
             .tolerance = tensor->tolerance.is_set ? tensor->tolerance : c->expect->tolerance}};
        tc_padded_structs_excuse(&against.match, &piece->program);
        if (!compare(&against)) {
            tc_padded_structs_advise(&against.match, &piece->program);
            if (tensor->has_lost_infinity)
                tc_findings_add(piece->program.findings, TC_NOTE,
                                "the reference's infinities in %s were rounded to NaN, as the IPU "
                                "would round them; if the kernel only moves them, return float16",
                                tensor->name);
            if (!final->wanted)
                final->wanted = wanted_values(&against);
        }
        if (i == 0 || final->impostor)
            final->impostor = tc_tolerance_find_impostor(&against.match);
    }
    return true;
}

bool tc_results_judge(const tc_case *c, tc_piece *piece, const tc_model *model, tc_error *err)
{
    for (size_t i = 0; i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        if (tc_role_has_result(tensor->role) && !judge_tensor(c, piece, model, tensor, err))
            return false;
    }
    return true;
}

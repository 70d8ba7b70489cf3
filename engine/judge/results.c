#include "engine/judge/results.h"

#include "engine/codelet/case.h"
#include "engine/codelet/spec_data.h"
#include "engine/ipu/guard.h"
#include "engine/judge/blame.h"
#include "engine/numeric/element.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const char *name;      /* for messages */
    const uint8_t *values; /* NULL: any value will do, so long as it was written */
    const uint8_t *wants;
} oracle;

typedef struct {
    tc_piece *piece;
    tc_machine *machine;
    const tc_tensor *tensor;
    const tc_final *final;
    tc_tolerance tolerance;
    oracle by;
} comparison;

typedef struct {
    uint64_t count, first;
} tally;

typedef enum { UNWRITTEN, MAYBE_WRITTEN, WRITTEN } written_state;

/* Where the model did not see the store (a merged word, or results from elsewhere), poison may be
 * what was written or what was left. */
static written_state state_of(const comparison *c, uint64_t index)
{
    const tc_type type = c->tensor->type;
    const uint32_t size = tc_type_size(type);
    const uint8_t *authors = c->final->authors + index * size;
    if (memchr(authors, TC_BY_NOBODY, size))
        return UNWRITTEN;
    const bool is_unseen = authors[0] >= TC_BY_MERGE || authors[0] == TC_BY_HOST;
    const uint64_t untouched =
        c->tensor->initial ? tc_element_get(type, c->tensor->initial, index) : tc_poison_bits(type);
    return is_unseen && tc_element_get(type, c->final->values, index) == untouched ? MAYBE_WRITTEN
                                                                                   : WRITTEN;
}

static bool is_partly_written(const comparison *c, uint64_t index)
{
    const uint32_t size = tc_type_size(c->tensor->type);
    for (uint32_t i = 0; i < size; i++)
        if (c->final->authors[index * size + i] != TC_BY_NOBODY &&
            c->final->authors[index * size + i] < TC_BY_MERGE)
            return true;
    return false;
}

static bool is_close(const comparison *c, uint64_t expected, uint64_t actual)
{
    const tc_tensor *tensor = c->tensor;
    const bool expects_nan = tc_element_is_nan(tensor->type, expected);
    if (expects_nan || tc_element_is_nan(tensor->type, actual))
        return expects_nan && tc_element_is_nan(tensor->type, actual) && !tensor->is_copied;
    if (!c->tolerance.is_set)
        return false;
    const double wanted = tc_element_to_double(tensor->type, tensor->metadata, expected);
    const double error =
        fabs(tc_element_to_double(tensor->type, tensor->metadata, actual) - wanted);
    if (!isfinite(error))
        return false;
    /* Two 64-bit integers can be one double, so an error of 0 proves nothing. */
    const double allowed = fmax(c->tolerance.abs, c->tolerance.rel * fabs(wanted));
    return tc_element_distance(tensor->type, expected, actual) <= c->tolerance.ulp ||
           (allowed > 0 && error <= allowed);
}

static tc_want want_of(const comparison *c, uint64_t index)
{
    return c->by.wants ? (tc_want)c->by.wants[index] : TC_WANT_VALUE;
}

static tc_kind judge_element(const comparison *c, uint64_t index)
{
    const tc_want want = want_of(c, index);
    const written_state state = state_of(c, index);
    if (want == TC_WANT_ANYTHING)
        return TC_NOTE;
    if (want == TC_WANT_UNWRITTEN)
        return state == WRITTEN || (state == UNWRITTEN && is_partly_written(c, index)) ? TC_MISMATCH
                                                                                       : TC_NOTE;
    if (state == UNWRITTEN)
        return TC_OUTPUT_UNWRITTEN;
    if (!c->by.values)
        return TC_NOTE;
    const tc_type type = c->tensor->type;
    const uint64_t actual = tc_element_get(type, c->final->values, index);
    const uint64_t expected = tc_element_get(type, c->by.values, index);
    if (want == TC_WANT_ANY_NAN ? tc_element_is_nan(type, actual)
                                : actual == expected || is_close(c, expected, actual))
        return TC_NOTE;
    return state == MAYBE_WRITTEN && !c->tensor->initial ? TC_OUTPUT_UNWRITTEN : TC_MISMATCH;
}

static tc_element_text describe(const tc_tensor *tensor, const uint8_t *values, uint64_t index)
{
    return tc_element_describe(tensor->type, tensor->metadata,
                               tc_element_get(tensor->type, values, index));
}

static tc_element_text describe_wanted(const comparison *c, uint64_t index)
{
    if (want_of(c, index) == TC_WANT_UNWRITTEN)
        return (tc_element_text){"not written"};
    if (want_of(c, index) == TC_WANT_ANY_NAN)
        return (tc_element_text){"nan"};
    return describe(c->tensor, c->by.values, index);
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
    const tc_type type = c->tensor->type;
    if (tc_types[type].type_class != TC_FLOATING || want_of(c, index) != TC_WANT_VALUE)
        return clause;
    const uint64_t ulps = tc_element_distance(type, tc_element_get(type, c->by.values, index),
                                              tc_element_get(type, c->final->values, index));
    if (ulps != UINT64_MAX && ulps != 0)
        snprintf(clause.text, sizeof clause.text, ", %" PRIu64 " ULP away", ulps);
    return clause;
}

static void report_mismatch(const comparison *c, tally wrong)
{
    const tc_tensor *tensor = c->tensor;
    const tc_element_text expected = describe_wanted(c, wrong.first);
    const tc_element_text actual = describe(tensor, c->final->values, wrong.first);
    const tc_blame blame = tc_blame_element(c->machine, tensor, wrong.first);
    tc_finding *finding = tc_findings_add(
        &c->piece->findings, TC_MISMATCH,
        "%s: expected %s%s, got %s%s; %" PRIu64 " of %" PRIu64 " element%s differ%s from %s%s",
        tc_tensor_name_element(tensor, wrong.first).text, expected.text,
        describe_input(tensor, wrong.first).text, actual.text,
        describe_distance(c, wrong.first).text, wrong.count, tensor->n_elems,
        tc_plural(tensor->n_elems), wrong.count == 1 ? "s" : "", c->by.name, blame.text);
    tc_blame_apply(&blame, tensor, (int64_t)wrong.first, finding);
    finding->count = wrong.count;
    finding->expected = tc_arena_printf(&c->piece->arena, "%s", expected.text);
    finding->actual = tc_arena_printf(&c->piece->arena, "%s", actual.text);
}

static void report_unwritten(const comparison *c, tally unwritten)
{
    const tc_tensor *tensor = c->tensor;
    const tc_blame nobody = {.tile = tc_blame_element(c->machine, tensor, unwritten.first).tile,
                             .worker = -1};
    const bool is_partial =
        state_of(c, unwritten.first) == UNWRITTEN && is_partly_written(c, unwritten.first);
    tc_finding *finding = tc_findings_add(
        &c->piece->findings, TC_OUTPUT_UNWRITTEN,
        "%s was %s; %" PRIu64 " of %" PRIu64 " element%s unwritten",
        tc_tensor_name_element(tensor, unwritten.first).text,
        is_partial ? "only partly written" : "never written", unwritten.count, tensor->n_elems,
        unwritten.count == 1 ? (tensor->n_elems == 1 ? " is" : "s is") : "s are");
    tc_blame_apply(&nobody, tensor, (int64_t)unwritten.first, finding);
    finding->count = unwritten.count;
    if (c->by.values)
        finding->expected =
            tc_arena_printf(&c->piece->arena, "%s", describe_wanted(c, unwritten.first).text);
}

static bool is_plainly_right(const comparison *c, uint64_t first, uint64_t n_elems)
{
    const uint32_t size = tc_type_size(c->tensor->type);
    const size_t start = first * size, n_bytes = n_elems * size;
    static const uint8_t all_values[4096] = {TC_WANT_VALUE};
    return (!c->by.wants || (n_elems <= sizeof all_values &&
                             memcmp(c->by.wants + first, all_values, n_elems) == 0)) &&
           !memchr(c->final->authors + start, TC_BY_NOBODY, n_bytes) &&
           (!c->by.values || memcmp(c->by.values + start, c->final->values + start, n_bytes) == 0);
}

/* Returns whether the values agree. */
static bool compare(const comparison *c)
{
    enum { RANGE_ELEMS = 4096 };
    tally tallies[TC_KIND_COUNT] = {{0}};
    for (uint64_t first = 0; first < c->tensor->n_elems; first += RANGE_ELEMS) {
        const uint64_t end = TC_MIN(first + RANGE_ELEMS, c->tensor->n_elems);
        if (is_plainly_right(c, first, end - first))
            continue;
        for (uint64_t index = first; index < end; index++) {
            tally *found = &tallies[judge_element(c, index)];
            found->first = found->count++ ? found->first : index;
        }
    }
    if (tallies[TC_MISMATCH].count)
        report_mismatch(c, tallies[TC_MISMATCH]);
    if (tallies[TC_OUTPUT_UNWRITTEN].count)
        report_unwritten(c, tallies[TC_OUTPUT_UNWRITTEN]);
    return !tallies[TC_MISMATCH].count && !tallies[TC_OUTPUT_UNWRITTEN].count;
}

/* The oracle's values, but the result's own where the judge accepted it, so that a trace shows
 * only the failing elements as different. */
static const uint8_t *wanted_values(const comparison *c)
{
    if (!c->by.values)
        return NULL;
    const uint32_t size = tc_type_size(c->tensor->type);
    uint8_t *wanted = tc_arena_copy(&c->piece->arena, c->by.values, tc_tensor_bytes(c->tensor));
    for (uint64_t index = 0; wanted && index < c->tensor->n_elems; index++)
        if (judge_element(c, index) == TC_NOTE)
            memcpy(wanted + index * size, c->final->values + index * size, size);
    return wanted;
}

static bool judge_tensor(const tc_case *c, tc_piece *piece, tc_machine *machine,
                         const tc_tensor *tensor, tc_error *err)
{
    tc_final *final = &piece->finals[tensor->number];
    oracle oracles[2];
    size_t n_oracles = 0;
    if (tensor->expected)
        oracles[n_oracles++] =
            (oracle){tensor->reference_name ? tensor->reference_name : "the reference",
                     tensor->expected, tensor->wants};
    const tc_data *data = tc_case_expected(c, tensor->name);
    if (data) {
        oracle *spec = &oracles[n_oracles++];
        spec->name = "'expect'";
        if (!tc_spec_data_expected(data, tensor, &piece->arena, &spec->values, &spec->wants, err))
            return false;
    }
    if (n_oracles)
        piece->has_checked_values = true;
    else
        oracles[n_oracles++] = (oracle){0};
    for (size_t i = 0; i < n_oracles; i++) {
        const comparison against = {piece,
                                    machine,
                                    tensor,
                                    final,
                                    tensor->tolerance.is_set ? tensor->tolerance
                                                             : c->expect->tolerance,
                                    oracles[i]};
        if (!compare(&against) && !final->wanted)
            final->wanted = wanted_values(&against);
    }
    return true;
}

bool tc_results_judge(const tc_case *c, tc_piece *piece, tc_machine *machine, tc_error *err)
{
    piece->has_checked_values = piece->program.checks_own_values;
    for (size_t i = 0; i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        if (tc_role_has_result(tensor->role) && !judge_tensor(c, piece, machine, tensor, err))
            return false;
    }
    return true;
}

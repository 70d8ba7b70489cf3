/* The CTC references rank by a stable sort, where the kernel counts better candidates. They add in
 * double, and round after each step. */
#include "codelets/ctc/program.h"

#include "engine/numeric/element.h"
#include "engine/numeric/plain_rounding.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t input_bits(const tc_tensor *tensor, size_t index)
{
    return tc_element_get(tensor->type, tensor->initial, index);
}

static double input_value(const tc_tensor *tensor, size_t index)
{
    return tc_element_to_double(tensor->type, 0, input_bits(tensor, index));
}

static double as_float(const tc_program *program, double value)
{
    return tc_plain_float_round(value, program->device->keeps_subnormals);
}

static void expect_value(tc_tensor *tensor, size_t index, double value)
{
    uint64_t bits = 0;
    tc_element_from_double(tensor->type, 0, value, &bits);
    tc_element_set(tensor->type, tensor->expected, index, bits);
}

/* Expects zeros, to begin with. False: out of memory. */
static bool expect_set(const tc_ctc_set *set, tc_arena *arena)
{
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        tc_tensor_expect(set->arrays[array], arena);
    return !arena->failed;
}

static void want_in_set(const tc_ctc_set *set, tc_arena *arena, uint64_t n_elems, tc_want want)
{
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        tc_tensor_want(set->arrays[array], arena, 0, n_elems, want);
}

typedef struct {
    double total;
    uint32_t index;
} entry;

static int better_first(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

/* The candidates whose total is a number, best first. NULL: out of memory. */
static const entry *sort_candidates(const tc_program *program, const tc_tensor *totals,
                                    size_t *n_sorted)
{
    entry *sorted = TC_NEW(program->arena, entry, totals->n_elems);
    if (!sorted)
        return NULL;
    *n_sorted = 0;
    for (uint32_t i = 0; i < totals->n_elems; i++)
        if (!isnan(input_value(totals, i)))
            sorted[(*n_sorted)++] = (entry){as_float(program, input_value(totals, i)), i};
    qsort(sorted, *n_sorted, sizeof *sorted, better_first);
    return sorted;
}

static void expect_ranked(const tc_ctc_set *out, size_t slot, const tc_ctc_set *in, size_t index)
{
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
        const tc_tensor *from = in->arrays[array];
        tc_tensor *to = out->arrays[array];
        if (from->type == to->type)
            tc_element_set(to->type, to->expected, slot, input_bits(from, index));
        else
            expect_value(to, slot, input_value(from, index));
    }
}

/* Slot 0 is claimed by the best candidate and by every NaN, and the last claim stands. */
static void expect_first_slot(tc_program *program, const tc_ctc_set *in, const tc_ctc_set *out,
                              const entry *best)
{
    const tc_ctc_job *job = program->context;
    uint32_t n_claims = 0, winner = 0;
    for (uint32_t i = job->first; i < job->last; i++) {
        if (isnan(input_value(in->arrays[TC_CTC_TOTAL], i)) || (best && best->index == i)) {
            expect_ranked(out, 0, in, i);
            winner = i;
            n_claims++;
        }
    }
    if (n_claims > 1)
        tc_findings_add(program->findings, TC_NOTE,
                        "NaN collision: a NaN total has rank 0, so %" PRIu32 " candidates collide "
                        "in slot 0; the last, %" PRIu32 ", wins, as in upstream's C++, but "
                        "the workers of upstream's assembly would race",
                        n_claims, winner);
}

bool tc_ctc_rank_reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    const tc_ctc_job *job = program->context;
    const tc_ctc_set in = tc_ctc_find_set(program, tc_ctc_candidate_names);
    const tc_ctc_set out = tc_ctc_find_set(program, tc_ctc_ranked_names);
    if (job->complete) {
        want_in_set(&out, program->arena, job->beamwidth, TC_WANT_UNWRITTEN);
        tc_findings_add(program->findings, TC_NOTE,
                        "`complete` is set, so nothing is written, as in upstream's C++; "
                        "upstream's assembly zeroes the outputs first");
        return true;
    }
    size_t n_sorted;
    const entry *sorted = sort_candidates(program, in.arrays[TC_CTC_TOTAL], &n_sorted);
    if (!sorted || !expect_set(&out, program->arena))
        return tc_fail_memory(why);
    expect_first_slot(program, &in, &out, n_sorted ? sorted : NULL);
    for (size_t slot = 1; slot < TC_MIN(n_sorted, job->beamwidth); slot++)
        if (sorted[slot].index >= job->first && sorted[slot].index < job->last)
            expect_ranked(&out, slot, &in, sorted[slot].index);
    if (job->beamwidth > job->n_candidates)
        tc_findings_add(program->findings, TC_NOTE,
                        "the beam is wider than the candidates, and the slots left at zero read "
                        "as candidates of probability one");
    return !program->arena->failed || tc_fail_memory(why);
}

/* Expects a float sum, rounded to the output's type. */
static void expect_reduced(tc_program *program, tc_tensor *out, size_t slot, double sum)
{
    if (out->type == TC_HALF && tc_plain_half_overflows(sum))
        tc_findings_add(program->findings, TC_NOTE,
                        "%s is beyond the range of half; it is converted as a cast is, though a "
                        "host's IEEE half would give an infinity",
                        out->name);
    expect_value(out, slot,
                 out->type == TC_HALF ? tc_plain_half_round(sum, program->fp_mode.nanoo) : sum);
}

static void note_sum_is_not_or(tc_program *program, const tc_tensor *out)
{
    tc_findings_add(program->findings, TC_NOTE,
                    "%s is a sum, as in upstream's C++; the bitwise OR of upstream's assembly "
                    "gives another value",
                    out->name);
}

bool tc_ctc_reduce_reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    const tc_ctc_set in = tc_ctc_find_set(program, tc_ctc_candidate_names);
    const tc_ctc_set out = tc_ctc_find_set(program, tc_ctc_reduced_names);
    if (!expect_set(&out, program->arena))
        return tc_fail_memory(why);
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
        const tc_tensor *from = in.arrays[array];
        double sum = input_value(from, 0);
        uint64_t ored = input_bits(from, 0), sum_bits = 0;
        for (size_t i = 1; i < from->n_elems; i++) {
            const double addend = input_value(from, i);
            sum = from->type == TC_FLOAT
                      ? as_float(program, as_float(program, sum) + as_float(program, addend))
                      : fmod(sum + addend, 0x1p32);
            ored |= input_bits(from, i);
        }
        expect_reduced(program, out.arrays[array], 0, sum);
        tc_element_from_double(from->type, 0, sum, &sum_bits);
        if (sum_bits != ored && !(isnan(sum) && tc_element_is_nan(from->type, ored)))
            note_sum_is_not_or(program, out.arrays[array]);
    }
    return !program->arena->failed || tc_fail_memory(why);
}

bool tc_ctc_top_k_reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    const tc_ctc_job *job = program->context;
    const tc_ctc_set in = tc_ctc_find_set(program, tc_ctc_candidate_names);
    const tc_ctc_set out = tc_ctc_find_set(program, tc_ctc_reduced_names);
    if (job->complete) {
        const tc_ctc_set ranked = tc_ctc_find_set(program, tc_ctc_ranked_names);
        want_in_set(&ranked, program->arena, ranked.arrays[0]->n_elems, TC_WANT_UNWRITTEN);
        want_in_set(&out, program->arena, job->beamwidth, TC_WANT_UNWRITTEN);
        tc_findings_add(program->findings, TC_NOTE,
                        "`complete` is set, so rank writes nothing, and reduce is not run");
        return true;
    }
    size_t n_sorted;
    const entry *sorted = sort_candidates(program, in.arrays[TC_CTC_TOTAL], &n_sorted);
    if (!sorted || !expect_set(&out, program->arena))
        return tc_fail_memory(why);
    for (size_t slot = 0; slot < TC_MIN(n_sorted, job->beamwidth); slot++) {
        for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
            double value = input_value(in.arrays[array], sorted[slot].index);
            const bool is_zero = as_float(program, value) == 0;
            if (is_zero && (value != 0 || signbit(value)) && job->n_partitions > 1) {
                value = 0; /* -0 or a subnormal, plus the other partitions' zeros */
                note_sum_is_not_or(program, out.arrays[array]);
            }
            expect_reduced(program, out.arrays[array], slot, value);
        }
    }
    if (n_sorted < job->n_candidates) {
        want_in_set(&out, program->arena, 1, TC_WANT_ANYTHING);
        tc_findings_add(program->findings, TC_NOTE,
                        "NaN collision: a NaN total has rank 0, so slot 0 depends on the "
                        "partitions, and the reference does not judge it");
    }
    return !program->arena->failed || tc_fail_memory(why);
}

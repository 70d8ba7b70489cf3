/* Generates candidates as a beam search does: each beam gives a copy of itself, and an extension
 * for every symbol but blank. Each candidate is a function of the seed, the count and its index, so
 * the five arrays agree without sharing state. */
#include "codelets/ctc/candidates.h"

#include "engine/codelet/case.h"
#include "engine/numeric/element.h"

#define NAMES(prefix)                                                                        \
    {                                                                                        \
        prefix "Parent", prefix "Addend", prefix "BeamProbNonBlank", prefix "BeamProbBlank", \
            prefix "BeamProbTotal"                                                           \
    }
tc_ctc_names tc_ctc_candidate_names = NAMES("candidate");
tc_ctc_names tc_ctc_ranked_names = NAMES("rankedCandidate");
tc_ctc_names tc_ctc_reduced_names = NAMES("reducedCandidate");

enum { USUAL_BEAMS = 5, CLASSES_MAX = 25, COLUMN_SOURCES = 125, BLANK = 0 };

/* What a random number is drawn for. */
enum { BEAM_STATE, BEAM_LEVEL, BEAM_SCORE, CLASS_LEVEL, CLASS_SCORE, LAST_SYMBOL, MERGED, CHOSEN };

typedef struct {
    uint64_t seed;
    uint32_t n_beams, n_classes;
    size_t array; /* the one to generate */
} search;

static uint32_t draw(const search *s, uint32_t purpose, uint32_t index, uint32_t bound)
{
    tc_random of_seed = {s->seed};
    tc_random random = {tc_random_next(&of_seed) ^ ((uint64_t)purpose << 32 | index)};
    return tc_random_below(&random, bound);
}

/* A log-probability in -12 .. 0. */
static double score(const search *s, uint32_t purpose, uint32_t level)
{
    return -12 * 0x1p-24 * (1 + draw(s, purpose, level, 1U << 24));
}

/* Beams and classes share half as many scores as there are of them, so totals often tie. */
static double class_score(const search *s, uint32_t symbol)
{
    return score(s, CLASS_SCORE, draw(s, CLASS_LEVEL, symbol, (s->n_classes + 1) / 2));
}

/* ln(e^a + e^b), by series: the host's libm must not shape the data. */
static double log_add(double a, double b)
{
    const double larger = TC_MAX(a, b), gap = TC_MIN(a, b) - larger;
    if (gap < -32)
        return larger;
    double ratio = 1 + gap * 0x1p-24;
    for (int squarings = 0; squarings < 24; squarings++)
        ratio *= ratio;
    const double y = ratio / (2 + ratio);
    double sum = 0;
    for (int odd = 15; odd > 0; odd -= 2)
        sum = sum * y * y + 1.0 / odd;
    return larger + 2 * y * sum;
}

static void make_candidate(const search *s, uint32_t index, double values[TC_CTC_ARRAYS])
{
    const uint32_t beam = index / s->n_classes, symbol = index % s->n_classes;
    const uint32_t level = draw(s, BEAM_LEVEL, beam, (s->n_beams + 1) / 2);
    const uint32_t last_symbol = 1 + draw(s, LAST_SYMBOL, beam, s->n_classes - 1);
    /* Early in a search, beams other than the first are still impossible. */
    const bool is_dead = beam > 0 && draw(s, BEAM_STATE, beam, 4) == 0;
    const double non_blank = is_dead ? TC_CTC_LOG_ZERO : score(s, BEAM_SCORE, 2 * level) - 1;
    const double blank = is_dead ? TC_CTC_LOG_ZERO : score(s, BEAM_SCORE, 2 * level + 1) - 1;
    const double either = log_add(non_blank, blank);

    values[TC_CTC_PARENT] = beam;
    if (symbol == BLANK) {
        values[TC_CTC_ADDEND] = TC_CTC_VOID;
        values[TC_CTC_NON_BLANK] = non_blank + class_score(s, last_symbol);
        values[TC_CTC_BLANK] = either + class_score(s, BLANK);
    } else {
        values[TC_CTC_ADDEND] = symbol;
        values[TC_CTC_NON_BLANK] =
            (symbol == last_symbol ? blank : either) + class_score(s, symbol);
        values[TC_CTC_BLANK] = TC_CTC_LOG_ZERO;
    }
    values[TC_CTC_TOTAL] = log_add(values[TC_CTC_NON_BLANK], values[TC_CTC_BLANK]);
    if (symbol != BLANK && draw(s, MERGED, index, 8) == 0) {
        values[TC_CTC_ADDEND] = TC_CTC_INVALID;
        values[TC_CTC_TOTAL] = TC_CTC_LOG_ZERO;
    }
}

static void store_candidate(const tc_tensor *tensor, void *array, size_t place, uint32_t index)
{
    const search *s = tensor->context;
    double values[TC_CTC_ARRAYS];
    make_candidate(s, index, values);
    /* No value is as much as 16 below TC_CTC_LOG_ZERO, so half holds them all. */
    uint64_t bits = 0;
    tc_element_from_double(tensor->type, 0, values[s->array], &bits);
    tc_element_set(tensor->type, array, place, bits);
}

static void generate_candidates(const tc_tensor *tensor, void *values, tc_random *unused)
{
    (void)unused;
    for (uint32_t i = 0; i < tensor->n_elems; i++)
        store_candidate(tensor, values, i, i);
}

static void generate_column(const tc_tensor *tensor, void *values, tc_random *unused)
{
    (void)unused;
    const search *s = tensor->context;
    store_candidate(tensor, values, draw(s, CHOSEN, 0, (uint32_t)tensor->n_elems),
                    draw(s, CHOSEN, 1, COLUMN_SOURCES));
}

static tc_ctc_set add_inputs(const tc_case *c, tc_program *program, tc_type type, uint32_t n,
                             bool is_column)
{
    const uint32_t n_made = is_column ? COLUMN_SOURCES : n;
    search s = {.seed = (uint64_t)c->common[TC_COMMON_SEED].number ^ (uint64_t)n << 40,
                .n_classes = TC_MAX(2, TC_MIN(n_made / USUAL_BEAMS, CLASSES_MAX))};
    s.n_beams = (uint32_t)tc_ceil_div(n_made, s.n_classes);
    tc_tensor tensor = {.role = TC_ROLE_IN, .rank = 1, .shape = {n}, .fill = tc_case_fill(c)};
    if (tensor.fill.kind == TC_FILL_RANDOM)
        tensor.generate = is_column ? generate_column : generate_candidates;

    tc_ctc_set set;
    for (s.array = 0; s.array < TC_CTC_ARRAYS; s.array++) {
        tensor.name = tc_ctc_candidate_names[s.array];
        tensor.type = tc_ctc_array_type(s.array, type);
        tensor.context = tc_arena_copy(program->arena, &s, sizeof s);
        const bool is_read_in_pairs = is_column || s.array == TC_CTC_TOTAL;
        set.arrays[s.array] = tc_program_add_local(program, &tensor, 0, is_read_in_pairs ? 8 : 1);
    }
    return set;
}

tc_ctc_set tc_ctc_add_candidates(const tc_case *c, tc_program *program, tc_type type, uint32_t n)
{
    return add_inputs(c, program, type, n, false);
}

tc_ctc_set tc_ctc_add_column(const tc_case *c, tc_program *program, uint32_t n)
{
    return add_inputs(c, program, TC_FLOAT, n, true);
}

tc_ctc_set tc_ctc_find_set(const tc_program *program, tc_ctc_names names)
{
    tc_ctc_set set;
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        set.arrays[array] = tc_program_find_tensor(program, names[array]);
    return set;
}

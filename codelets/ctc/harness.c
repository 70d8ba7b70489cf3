/* Defines the codelets ctc-rank, ctc-reduce and ctc-top-k, and checks their parameters. */
#include "codelets/ctc/program.h"
#include "engine/codelet/case.h"

#include <inttypes.h>

enum {
    TOP_K_SLOTS_MAX = 1 << 17, /* partitions times beamwidth: each slot is five exchange copies */
    SHARE_MIN = 6,             /* upstream's planner gives a partition a candidate a worker */
};

/* The three tables begin alike. */
enum { TYPE, CANDIDATES, BEAMWIDTH, COMPLETE, FIRST, LAST, PARTITIONS = FIRST };

#define TYPE_PARAM(help_)                                                             \
    {                                                                                 \
        .name = "type", .alias = "data-type", .kind = TC_PARAM_TYPE,                  \
        .types = 1U << TC_HALF | 1U << TC_FLOAT, .fallback = "float", .help = (help_) \
    }
#define CANDIDATES_PARAM                                                                 \
    {                                                                                    \
        .name = "candidates", .kind = TC_PARAM_INT, .min = 1, .max = UINT32_MAX,         \
        .flags = TC_PARAM_UNHASHED, .help = "entries in each input; default: the data's" \
    }
#define BEAMWIDTH_PARAM                                                                     \
    {                                                                                       \
        .name = "beamwidth", .kind = TC_PARAM_INT, .min = 1, .max = UINT32_MAX,             \
        .flags = TC_PARAM_UNHASHED, .help = "slots in each output; default: as in `expect`" \
    }
#define COMPLETE_PARAM                                                                         \
    {                                                                                          \
        .name = "complete", .kind = TC_PARAM_INT, .fallback = "0", .flags = TC_PARAM_UNHASHED, \
        .help = "unless 0, the search is over and nothing is written; may be an input"         \
    }

/* What is unhashed here is hashed with the tensors. */
static const tc_param rank_params[] = {
    [TYPE] = TYPE_PARAM("of the input probabilities; the outputs' are float"),
    [CANDIDATES] = CANDIDATES_PARAM,
    [BEAMWIDTH] = BEAMWIDTH_PARAM,
    [COMPLETE] = COMPLETE_PARAM,
    [FIRST] = {.name = "first",
               .kind = TC_PARAM_INT,
               .fallback = "0",
               .help = "the first candidate to rank"},
    [LAST] = {.name = "last",
              .kind = TC_PARAM_INT,
              .help = "one past the last candidate to rank; default: `candidates`"},
};

static const tc_param reduce_params[] = {
    [TYPE] = TYPE_PARAM("of the output probabilities; the inputs' are float"),
    [CANDIDATES] = CANDIDATES_PARAM,
};

static const tc_param top_k_params[] = {
    [TYPE] = TYPE_PARAM("of the probabilities"),
    [CANDIDATES] = CANDIDATES_PARAM,
    [BEAMWIDTH] = BEAMWIDTH_PARAM,
    [COMPLETE] = COMPLETE_PARAM,
    [PARTITIONS] = {.name = "partitions",
                    .kind = TC_PARAM_INT,
                    .min = 1,
                    .max = UINT16_MAX,
                    .help =
                        "rank vertices, one a tile while tiles last; default: as upstream plans"},
};

typedef const tc_data *(*data_finder)(const tc_case *c, const char *tensor);

/* A count from its parameter, or else from the data given for any of five arrays. */
static bool read_count(const tc_case *c, size_t param, data_finder find, tc_ctc_names names,
                       uint32_t *count, tc_error *err)
{
    const char *name = c->codelet->params[param].name;
    *count = (uint32_t)c->values[param].number;
    if (c->values[param].is_set)
        return true;
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
        const tc_data *data = find(c, names[array]);
        if (!data)
            continue;
        *count = (uint32_t)data->n_elems;
        return *count > 0 || tc_fail(err, data->at, "'%s' is empty, but '%s' must be at least 1",
                                     names[array], name);
    }
    return tc_fail(err, c->at, "%s needs '%s', or data for a tensor such as '%s' to give it",
                   c->codelet->name, name, names[TC_CTC_TOTAL]);
}

static bool read_complete(const tc_case *c, tc_ctc_job *job, tc_error *err)
{
    const tc_value *param = &c->values[COMPLETE];
    const tc_data *data = tc_case_input(c, "complete");
    job->complete = (uint32_t)param->number;
    if (!data)
        return true;
    if (data->n_elems != 1)
        return tc_fail(err, data->at, "'complete' is one number, but the data has %" PRIu64,
                       data->n_elems);
    if (!tc_data_encode(data, TC_UINT, 0, (uint8_t *)&job->complete, NULL, err))
        return false;
    if (param->is_explicit && param->number != job->complete)
        return tc_fail(err, param->at,
                       "'complete' is %s here but %" PRIu32 " in 'inputs'; keep one", param->text,
                       job->complete);
    return true;
}

static bool read_range(const tc_case *c, tc_ctc_job *job, tc_error *err)
{
    const tc_value *first = &c->values[FIRST], *last = &c->values[LAST];
    job->first = (uint32_t)first->number;
    job->last = last->is_set ? (uint32_t)last->number : job->n_candidates;
    if (job->first <= job->last && job->last <= job->n_candidates)
        return true;
    return tc_fail(err, job->first > job->last ? first->at : last->at,
                   "the rule is first <= last <= candidates, but 'first' is %" PRIu32
                   ", 'last' is %" PRIu32 " and 'candidates' is %" PRIu32,
                   job->first, job->last, job->n_candidates);
}

static bool read_partitions(const tc_case *c, tc_ctc_job *job, tc_error *err)
{
    const tc_value *partitions = &c->values[PARTITIONS];
    if (job->beamwidth > job->n_candidates)
        return tc_fail(err, c->values[BEAMWIDTH].at,
                       "'beamwidth' is %" PRIu32 "; it must be at most 'candidates', %" PRIu32
                       ", as an empty slot would read as a candidate of probability one",
                       job->beamwidth, job->n_candidates);
    const uint64_t share = TC_MAX(SHARE_MIN, tc_ceil_div(job->n_candidates, tc_case_tiles(c)));
    job->n_partitions = partitions->is_set ? (uint32_t)partitions->number
                                           : (uint32_t)tc_ceil_div(job->n_candidates, share);
    if ((uint64_t)job->n_partitions * job->beamwidth > TOP_K_SLOTS_MAX)
        return tc_fail(err, partitions->at,
                       "'partitions' (%" PRIu32 ") times 'beamwidth' (%" PRIu32
                       ") must be at most %d; lower one of them",
                       job->n_partitions, job->beamwidth, TOP_K_SLOTS_MAX);
    return true;
}

static bool read_job(const tc_case *c, tc_ctc_job *job, tc_error *err)
{
    *job = (tc_ctc_job){.type = (tc_type)c->values[TYPE].number};
    if (!read_count(c, CANDIDATES, tc_case_input, tc_ctc_candidate_names, &job->n_candidates, err))
        return false;
    if (c->codelet->params == reduce_params)
        return true;
    const bool is_rank = c->codelet->params == rank_params;
    return read_count(c, BEAMWIDTH, tc_case_expected,
                      is_rank ? tc_ctc_ranked_names : tc_ctc_reduced_names, &job->beamwidth, err) &&
           read_complete(c, job, err) &&
           (is_rank ? read_range(c, job, err) : read_partitions(c, job, err));
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    tc_ctc_job job;
    return read_job(c, &job, err) ? TC_CASE_OK : TC_CASE_ERROR;
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    tc_ctc_job *job = program->context = TC_NEW(program->arena, tc_ctc_job, 1);
    if (!job)
        return tc_fail_memory(err);
    if (!read_job(c, job, err))
        return false;
    if (c->codelet->params == rank_params)
        return tc_ctc_build_rank(c, job, program, err);
    if (c->codelet->params == reduce_params)
        return tc_ctc_build_reduce(c, job, program, err);
    return tc_ctc_build_top_k(c, job, program, err);
}

/* clang-format off */
#define FIVE_ARRAYS(prefix, what, probability)                                       \
    {prefix "Parent", what " uint: the beam that the candidate came from"},          \
    {prefix "Addend", what " uint: the symbol appended"},                            \
    {prefix "BeamProbNonBlank", what " " probability ": ln P(ends in a symbol)"},    \
    {prefix "BeamProbBlank", what " " probability ": ln P(ends in blank)"},          \
    {prefix "BeamProbTotal", what " " probability ": ln P(either)"}
/* clang-format on */

static const tc_tensor_help rank_tensors[] = {
    FIVE_ARRAYS("candidate", "input, [candidates]", "`type`"),
    {"complete", "input, one uint"},
    FIVE_ARRAYS("rankedCandidate", "output, [beamwidth]", "float"),
};

static const tc_tensor_help reduce_tensors[] = {
    FIVE_ARRAYS("candidate", "input, [candidates]", "float"),
    FIVE_ARRAYS("reducedCandidate", "output, one", "`type`"),
};

static const tc_tensor_help top_k_tensors[] = {
    FIVE_ARRAYS("candidate", "input, [candidates]", "`type`"),
    {"complete", "input, one uint"},
    FIVE_ARRAYS("reducedCandidate", "output, [beamwidth]", "`type`"),
};

#define CODELET(stem, name_, help_)                                              \
    static const tc_codelet stem = {.name = (name_),                             \
                                    .help = (help_),                             \
                                    .params = stem##_params,                     \
                                    .n_params = TC_COUNT(stem##_params),         \
                                    .tensors = stem##_tensors,                   \
                                    .n_tensors = TC_COUNT(stem##_tensors),       \
                                    .check = check,                              \
                                    .has_assembly = tc_case_always_has_assembly, \
                                    .build = build,                              \
                                    .reference = tc_ctc_##stem##_reference}

CODELET(rank, "ctc-rank", "popnn::CTCRankCandidates: puts candidates in the slots of their ranks");
CODELET(reduce, "ctc-reduce", "popnn::CTCReduceCandidates: sums a column of rank results");
CODELET(top_k, "ctc-top-k", "rank, exchange and reduce over several tiles: the best candidates");

const tc_codelet *const tc_family_ctc[] = {&rank, &reduce, &top_k, NULL};

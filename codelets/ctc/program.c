/* Lays out the CTC tensors, connects the rank and reduce vertices, and estimates their cycles. */
#include "codelets/ctc/program.h"

#include "engine/codelet/case.h"
#include "engine/codelet/kernel_names.h"
#include "engine/codelet/kernel_pair.h"
#include "engine/host/kernel.h"
#include "engine/ipu/spread.h"

TC_BUILT_IN_KERNEL(built_in_rank, tc_ctc_rank, "CTCRankCandidates");
TC_BUILT_IN_KERNEL(built_in_reduce, tc_ctc_reduce, "CTCReduceCandidates");
extern const tc_built_in_assembly tc_assembly_ctc_rank, tc_assembly_ctc_reduce;

enum { RANK, REDUCE };
static const char *const functions[] = {[RANK] = "tc_ctc_rank", [REDUCE] = "tc_ctc_reduce", NULL};

static tc_ctc_names gathered_names = {"gatheredParent", "gatheredAddend",
                                      "gatheredBeamProbNonBlank", "gatheredBeamProbBlank",
                                      "gatheredBeamProbTotal"};

/* What one vertex is connected to. */
typedef struct {
    uint32_t tile;
    tc_span in[TC_CTC_ARRAYS], out[TC_CTC_ARRAYS];
    tc_span complete;
} wiring;

static void select_blocks(tc_span spans[TC_CTC_ARRAYS], const tc_ctc_set *set, size_t block)
{
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        spans[array] = tc_span_block(set->arrays[array], block);
}

/* Both vertices begin with five inputs and five outputs. */
static void connect_arrays(tc_field *fields, const wiring *w, tc_ctc_names out_names)
{
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
        fields[array] = TC_POINTER_FIELD(tc_ctc_candidate_names[array], TC_ROLE_IN, w->in[array]);
        fields[TC_CTC_ARRAYS + array] =
            TC_POINTER_FIELD(out_names[array], TC_ROLE_OUT, w->out[array]);
    }
}

/* Upstream's assembly loads a pair of values ahead, so any assembly may. */
static void allow_reading_ahead(tc_field *field, const tc_kernel *kernel)
{
    field->overread_bytes = tc_kernel_is_simulated(kernel) ? 8 : 0;
}

/* Both vertices run on all the workers. */
static void add_vertex(tc_program *program, tc_step *step, const tc_kernel *kernel, uint32_t tile,
                       uint64_t cycles, tc_field *fields, size_t n_fields)
{
    tc_program_add_vertex(program, step,
                          &(tc_vertex){.kernel = kernel,
                                       .tile = tile,
                                       .n_workers = program->device->n_workers,
                                       .cycles = cycles,
                                       .n_fields = n_fields,
                                       .fields = fields});
}

/* The estimates of both vertices are those of poplibs' popnnCycleEstimators.cpp. */
static void add_rank(tc_program *program, tc_step *step, const tc_kernel *kernel,
                     const tc_ctc_job *job, const wiring *w)
{
    tc_field fields[] = {
        [2 * TC_CTC_ARRAYS] = TC_POINTER_FIELD("complete", TC_ROLE_IN, w->complete),
        TC_VALUE_FIELD("totalCandidates", TC_UINT, job->n_candidates),
        TC_VALUE_FIELD("beamwidth", TC_UINT, job->beamwidth),
        TC_VALUE_FIELD("firstCandidateToRank", TC_UINT, job->first),
        TC_VALUE_FIELD("lastCandidateToRank", TC_UINT, job->last),
        TC_OPTIONAL_FIELD("type", job->type),
    };
    connect_arrays(fields, w, tc_ctc_ranked_names);
    allow_reading_ahead(&fields[TC_CTC_TOTAL], kernel);
    const uint32_t n_workers = program->device->n_workers;
    const uint64_t per_worker = tc_ceil_div(job->last - job->first, n_workers);
    const uint64_t per_candidate = 28 + 3 * (uint64_t)((job->n_candidates - 1) / 2);
    const uint64_t cycles =
        22 + 11 * (uint64_t)job->beamwidth + n_workers * (28 + per_worker * per_candidate);
    add_vertex(program, step, kernel, w->tile, cycles, fields, TC_COUNT(fields));
}

static void add_reduce(tc_program *program, tc_step *step, const tc_kernel *kernel, tc_type type,
                       uint32_t n_entries, const wiring *w)
{
    tc_field fields[] = {
        [2 * TC_CTC_ARRAYS] = TC_VALUE_FIELD("totalCandidates", TC_UINT, n_entries),
        TC_OPTIONAL_FIELD("type", type),
    };
    connect_arrays(fields, w, tc_ctc_reduced_names);
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        allow_reading_ahead(&fields[array], kernel);
    const uint32_t n_workers = program->device->n_workers;
    const uint64_t cycles = 36 + n_workers * (19 + (uint64_t)(n_entries - 1) / 2);
    add_vertex(program, step, kernel, w->tile, cycles, fields, TC_COUNT(fields));
}

/* Adds five tensors like `like`, whose type is the probabilities'. Each is cut into `n_blocks`,
 * and block i lies on tile i, wrapping round the device. */
static tc_ctc_set add_set(tc_program *program, tc_ctc_names names, tc_tensor like,
                          uint32_t n_blocks, uint32_t align)
{
    const tc_type probability_type = like.type;
    tc_ctc_set set;
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++) {
        like.name = names[array];
        like.type = tc_ctc_array_type(array, probability_type);
        tc_tensor *added = set.arrays[array] = tc_program_add_tensor(program, &like);
        for (uint32_t block = 0; added && block < n_blocks; block++)
            tc_program_add_block(program, added,
                                 tc_block_weakest(block % program->n_tiles,
                                                  added->n_elems / n_blocks,
                                                  TC_MAX(align, tc_type_size(like.type))));
    }
    return set;
}

static tc_tensor *add_complete(tc_program *program, const tc_ctc_job *job)
{
    const tc_tensor flag = {.name = "complete",
                            .type = TC_UINT,
                            .role = TC_ROLE_IN,
                            .initial = (const uint8_t *)&job->complete};
    return tc_program_add_local(program, &flag, 0, 1);
}

bool tc_ctc_build_rank(const tc_case *c, const tc_ctc_job *job, tc_program *program, tc_error *err)
{
    const tc_kernel *kernel = tc_case_kernel(c, &built_in_rank, err);
    if (!kernel ||
        !tc_case_apply_kernel_key(c, &kernel, &tc_assembly_ctc_rank, functions[RANK], err))
        return false;
    tc_kernel_names_note_other(c, program, functions[RANK], functions);
    const tc_ctc_set in = tc_ctc_add_candidates(c, program, job->type, job->n_candidates);
    const tc_tensor slots = {.type = TC_FLOAT,
                             .role = TC_ROLE_OUT,
                             .rank = 1,
                             .shape = {job->beamwidth},
                             .is_copied = job->type == TC_FLOAT};
    const tc_ctc_set out = add_set(program, tc_ctc_ranked_names, slots, 1, 1);
    wiring w = {.complete = tc_span_block(add_complete(program, job), 0)};
    if (program->arena->failed)
        return tc_fail_memory(err);
    select_blocks(w.in, &in, 0);
    select_blocks(w.out, &out, 0);
    add_rank(program, tc_program_add_step(program, TC_STEP_COMPUTE, "rank"), kernel, job, &w);
    return true;
}

bool tc_ctc_build_reduce(const tc_case *c, const tc_ctc_job *job, tc_program *program,
                         tc_error *err)
{
    const tc_kernel *kernel = tc_case_kernel(c, &built_in_reduce, err);
    if (!kernel ||
        !tc_case_apply_kernel_key(c, &kernel, &tc_assembly_ctc_reduce, functions[REDUCE], err))
        return false;
    tc_kernel_names_note_other(c, program, functions[REDUCE], functions);
    const tc_ctc_set in = tc_ctc_add_column(c, program, job->n_candidates);
    const tc_tensor scalar = {.type = job->type, .role = TC_ROLE_OUT};
    const tc_ctc_set out = add_set(program, tc_ctc_reduced_names, scalar, 1, 1);
    if (program->arena->failed)
        return tc_fail_memory(err);
    wiring w = {0};
    select_blocks(w.in, &in, 0);
    select_blocks(w.out, &out, 0);
    add_reduce(program, tc_program_add_step(program, TC_STEP_COMPUTE, "reduce"), kernel, job->type,
               job->n_candidates, &w);
    return true;
}

/* Every partition sees all candidates, and ranks its share of them into its row of `ranked`. */
static void rank_partitions(tc_program *program, const tc_kernel *kernel, const tc_ctc_job *job,
                            const tc_ctc_set *in, const tc_ctc_set *ranked)
{
    const uint32_t n_tiles = TC_MIN(job->n_partitions, program->n_tiles);
    tc_step *broadcast = tc_spread_add_exchange(program, "broadcast candidates");
    const tc_span *copies[TC_CTC_ARRAYS];
    for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
        copies[array] = tc_spread_broadcast(program, broadcast, in->arrays[array], 0, n_tiles);
    const tc_span *complete =
        tc_spread_broadcast(program, broadcast, add_complete(program, job), 0, n_tiles);

    tc_step *step = tc_program_add_step(program, TC_STEP_COMPUTE, "rank");
    const uint64_t share = tc_ceil_div(job->n_candidates, job->n_partitions);
    for (uint32_t partition = 0; partition < job->n_partitions && step; partition++) {
        tc_ctc_job part = *job;
        part.first = (uint32_t)TC_MIN(partition * share, job->n_candidates);
        part.last = (uint32_t)TC_MIN(part.first + share, job->n_candidates);
        wiring w = {.tile = partition % program->n_tiles};
        w.complete = complete[w.tile];
        for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
            w.in[array] = copies[array][w.tile];
        select_blocks(w.out, ranked, partition);
        add_rank(program, step, kernel, &part, &w);
    }
}

/* At most one partition has filled each slot, so the sum down a column picks that candidate. */
static void reduce_columns(tc_program *program, const tc_kernel *kernel, const tc_ctc_job *job,
                           const tc_ctc_set *ranked, const tc_ctc_set *out)
{
    const tc_tensor columns = {.type = TC_FLOAT,
                               .role = TC_ROLE_SCRATCH,
                               .rank = 2,
                               .shape = {job->beamwidth, job->n_partitions}};
    const tc_ctc_set gathered = add_set(program, gathered_names, columns, job->beamwidth, 8);
    tc_step *gather = tc_spread_add_exchange(program, "gather columns");
    tc_step *step = tc_program_add_step(program, TC_STEP_COMPUTE, "reduce");
    for (uint32_t slot = 0; slot < job->beamwidth && step; slot++) {
        for (size_t array = 0; array < TC_CTC_ARRAYS; array++)
            for (uint32_t partition = 0; partition < job->n_partitions; partition++)
                tc_program_add_copy(program, gather,
                                    (tc_span){ranked->arrays[array], partition, slot, 1},
                                    (tc_span){gathered.arrays[array], slot, partition, 1});
        wiring w = {.tile = slot % program->n_tiles};
        select_blocks(w.in, &gathered, slot);
        select_blocks(w.out, out, slot);
        add_reduce(program, step, kernel, job->type, job->n_partitions, &w);
    }
}

bool tc_ctc_build_top_k(const tc_case *c, const tc_ctc_job *job, tc_program *program, tc_error *err)
{
    const tc_kernel *rank = &built_in_rank, *reduce = &built_in_reduce;
    if (!tc_kernel_pair_replace(c, &rank, &reduce, functions[REDUCE], err) ||
        !tc_case_apply_kernel_key(c, &rank, &tc_assembly_ctc_rank, functions[RANK], err) ||
        !tc_case_apply_kernel_key(c, &reduce, &tc_assembly_ctc_reduce, functions[REDUCE], err))
        return false;
    const tc_ctc_set in = tc_ctc_add_candidates(c, program, job->type, job->n_candidates);
    const tc_tensor beam = {
        .type = job->type, .role = TC_ROLE_OUT, .rank = 1, .shape = {job->beamwidth}};
    const tc_ctc_set out = add_set(program, tc_ctc_reduced_names, beam, job->beamwidth, 1);
    /* A complete search leaves nothing to reduce, so the rows are its result. */
    const tc_tensor rows = {.type = TC_FLOAT,
                            .role = job->complete ? TC_ROLE_OUT : TC_ROLE_SCRATCH,
                            .rank = 2,
                            .shape = {job->n_partitions, job->beamwidth}};
    const tc_ctc_set ranked = add_set(program, tc_ctc_ranked_names, rows, job->n_partitions, 1);
    rank_partitions(program, rank, job, &in, &ranked);
    if (job->complete)
        program->why_source_is_idle = "your kernel replaces the reduce kernel, and a search that "
                                      "is 'complete' has nothing to reduce";
    else
        reduce_columns(program, reduce, job, &ranked, &out);
    return true;
}

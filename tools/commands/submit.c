/* `tilecheck submit` checks a batch here, and then sends it to Slurm in shards. */
#include "engine/batch/folder.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/trace/run.h"
#include "tools/run/command_line.h"
#include "tools/run/conclude.h"
#include "tools/run/console.h"
#include "tools/run/inherit.h"
#include "tools/run/request.h"
#include "tools/slurm/jobs.h"

#include <unistd.h>

static const tc_option own_options[] = {
    {"--shards", "N", "how many tasks the job array has (required)", false},
    {"--out", "RUN", "the merged run (required); shards and logs go in RUN.shards", false},
    {"--wait", NULL, "wait for the merge, print the summary and exit as `run` would", false},
    {"--resume", NULL, "submit again; each shard keeps the cases that it holds", false},
    {"-j", "N", "processes in each task (default: the cores that Slurm grants)", false},
    TC_OPTION_RUN_NONCE,
    {0},
};

static const tc_option task_options[] = {
    TC_OPTION_PATTERN, TC_OPTION_NIGHTLY,
    TC_OPTION_SET,     TC_OPTION_FAILED_IN,
    TC_OPTION_GOLDEN,  TC_OPTION_NO_GOLDEN,
    TC_OPTION_TIMEOUT, TC_OPTION_TRACE_LEVEL,
    TC_OPTION_STRICT,  {0},
};

static const char *quote_words(const tc_args *args, const tc_option *options, bool has_operands)
{
    tc_text words = {0};
    if (has_operands)
        tc_put_operands(&words, args);
    tc_put_options(&words, args, options);
    return tc_text_take(&words, args->arena);
}

static bool describe_batch(const tc_args *args, const char *out, tc_slurm_batch *batch,
                           tc_error *err)
{
    uint64_t n_shards = 0;
    if (!tc_args_integer(args, "--shards", 1, TC_SHARDS_MAX, &n_shards, err))
        return false;
    if (!n_shards || !out)
        return tc_fail(err, TC_NOWHERE,
                       "%s is missing; usage: tilecheck submit --shards N --out RUN [SPEC...]",
                       n_shards ? "--out" : "--shards");
    const char *reports = quote_words(args, tc_report_options, false);
    const char *baseline = quote_words(args, tc_baseline_options, false);
    *batch = (tc_slurm_batch){
        .out = out,
        .shards = tc_arena_printf(args->arena, "%s" TC_SHARDS_ENDING, out),
        .n_shards = (uint32_t)n_shards,
        .run_words = quote_words(args, task_options, true),
        .merge_words =
            tc_arena_printf(args->arena, "%s%s", reports ? reports : "", baseline ? baseline : ""),
        .n_runners = tc_args_value(args, "-j"),
        .waits = tc_args_has(args, "--wait"),
    };
    /* The shards count, and only the merge writes the file. */
    if (tc_args_has(args, TC_COVERAGE_OPTION) && batch->run_words)
        batch->run_words =
            tc_arena_printf(args->arena, "%s " TC_COVERAGE_OPTION " /dev/null", batch->run_words);
    return tc_sbatch_args_read(&batch->sbatch, args->rest, args->n_rest, batch->n_shards,
                               args->arena, err);
}

/* Job scripts alone, as a refused submission leaves them, are no reason to refuse the next. */
static bool check_folders(const tc_slurm_batch *batch, bool resumes, tc_arena *arena, tc_error *err)
{
    tc_folder_use use;
    if (!tc_folder_inspect(batch->out, &use, err))
        return false;
    if (use == TC_FOLDER_OTHER)
        return tc_fail(err, TC_IN_FILE(batch->out),
                       "the folder is in use by files that are not a run; name a new one");
    if (use == TC_FOLDER_RUN && !resumes)
        return tc_fail(err, TC_IN_FILE(batch->out),
                       "the folder is in use; name a new one, or go on with --resume");
    for (uint32_t i = 1; !resumes && i <= batch->n_shards; i++) {
        const char *shard = tc_arena_printf(arena, "%s/%u", batch->shards, i);
        if (!shard)
            return tc_fail_memory(err);
        if (access(shard, F_OK) == 0)
            return tc_fail(err, TC_IN_FILE(shard),
                           "an earlier batch left this shard; name another --out, or go on with "
                           "--resume");
    }
    return true;
}

/* A mistake in a spec should show now, not after hours in the queue. */
static int vet(const tc_batch_options *options, bool *takes_nonce)
{
    tc_batch_result result;
    const int status = tc_console_batch(tc_batch_select, options, &result);
    *takes_nonce = result.selection.takes_nonce;
    tc_batch_result_free(&result);
    return status;
}

/* That of the first shard which has started, if any has. */
static bool recall_nonce(const tc_slurm_batch *batch, tc_batch_options *options, tc_arena *arena,
                         tc_error *err)
{
    for (uint32_t i = 1; i <= batch->n_shards; i++) {
        const char *shard = tc_arena_printf(arena, "%s/%u", batch->shards, i);
        tc_folder_use use;
        uint32_t nonce = options->nonce;
        if (!(shard ? tc_folder_inspect(shard, &use, err) : tc_fail_memory(err)))
            return false;
        if (use != TC_FOLDER_RUN)
            continue;
        if (!tc_nonce_resume(options, shard, &nonce, err))
            return false;
        options->nonce = nonce;
        options->has_nonce = true;
        break;
    }
    return true;
}

/* The tasks are told their nonce, so that each has the same however often it starts. */
static bool pass_nonce(tc_slurm_batch *batch, tc_batch_options *options, tc_arena *arena,
                       tc_error *err)
{
    if (!recall_nonce(batch, options, arena, err) ||
        (!options->has_nonce && !tc_nonce_draw(&options->nonce, err)))
        return false;
    batch->run_words = tc_arena_printf(arena, "%s " TC_NONCE_OPTION " " TC_NONCE_FORMAT,
                                       batch->run_words, options->nonce);
    return batch->run_words || tc_fail_memory(err);
}

static int report(const tc_args *args, const tc_slurm_batch *batch, tc_execution *execution)
{
    tc_error err;
    tc_run *run = tc_run_open(batch->out, &err);
    bool is_finished = run && tc_run_is_finished(run);
    if (run) {
        execution->folder = batch->out;
        tc_run_close(run);
    }
    if (!is_finished)
        tc_print(stderr,
                 "tilecheck: error: the batch did not finish; %s/merge.log says which shards. To "
                 "go on, submit again with --resume\n",
                 batch->shards);
    return tc_execution_conclude(args, execution, is_finished ? TC_EXIT_OK : TC_EXIT_UNFINISHED);
}

static int vet_and_submit(const tc_args *args, tc_execution *execution)
{
    tc_error err;
    tc_batch_options options;
    tc_slurm_batch batch;
    if (!tc_request_parse(&options, args, TC_PURPOSE_RUN, &err) ||
        !describe_batch(args, options.out, &batch, &err) ||
        !tc_execution_prepare(args, execution, &err) ||
        !check_folders(&batch, options.resumes, args->arena, &err))
        return tc_command_fail(&err);
    bool takes_nonce;
    int status = vet(&options, &takes_nonce);
    if (status != TC_EXIT_OK)
        return status;
    if ((takes_nonce && !pass_nonce(&batch, &options, args->arena, &err)) ||
        !tc_file_make_dirs(batch.shards, &err) || !tc_slurm_submit(&batch, args->arena, &err))
        return tc_command_fail(&err);
    return batch.waits ? report(args, &batch, execution) : TC_EXIT_OK;
}

static int send_batch(const tc_args *args)
{
    tc_execution execution = {0};
    const int status = vet_and_submit(args, &execution);
    tc_execution_free(&execution);
    return status;
}

static int submit(const tc_args *args)
{
    const tc_args all = tc_inherit_options(args, TC_PURPOSE_RUN);
    return tc_reports_replace_or_remove(&all, send_batch);
}

const tc_command tc_command_submit = {
    .name = "submit",
    .operands = "--shards N --out RUN [SPEC|DIR...] [-- SBATCH_ARGS...]",
    .summary = "send a batch to Slurm, as a job array and a merge job",
    .details = "The nodes must share this folder and the tilecheck executable. A task that is\n"
               "requeued, killed or out of time resumes. SBATCH_ARGS apply to both jobs.",
    .max_operands = SIZE_MAX,
    .options = {own_options, task_options, TC_CONCLUSION_OPTIONS},
    .takes_rest = true,
    .run = submit,
};

/* `tilecheck merge` joins the shards of a batch into one run, and sums it up. */
#include "tools/run/command_line.h"
#include "tools/run/conclude.h"
#include "tools/run/console.h"

static const tc_option options[] = {
    {"--out", "RUN", "the folder of the joined run (required)", false},
    {0},
};

static int join_shards(const tc_args *args)
{
    tc_error err;
    tc_execution execution;
    const char *out = tc_args_value(args, "--out");
    if (!out) {
        tc_fail(&err, TC_NOWHERE, "--out is missing; usage: tilecheck merge --out RUN SHARD...");
        return tc_command_fail(&err);
    }
    const tc_merge_options merging = {
        .command = tc_recorded_command(args),
        .shards = args->operands,
        .n_shards = args->n_operands,
        .out = out,
    };
    bool is_written = false;
    int status = tc_execution_prepare(args, &execution, &err)
                     ? tc_console_merge(&merging, &is_written)
                     : tc_command_fail(&err);
    execution.folder = is_written ? out : NULL;
    status = tc_execution_conclude(args, &execution, status);
    tc_execution_free(&execution);
    return status;
}

static int merge(const tc_args *args)
{
    return tc_reports_replace_or_remove(args, join_shards);
}

const tc_command tc_command_merge = {
    .name = "merge",
    .operands = "--out RUN SHARD...",
    .summary = "join the runs of --shard into one",
    .details = "A repeated shard, or one of another batch, is refused. With shards missing or\n"
               "unfinished the status is 3, and RUN is an unfinished run of what there is.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {options, TC_CONCLUSION_OPTIONS},
    .run = merge,
};

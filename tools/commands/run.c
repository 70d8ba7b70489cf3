/* `tilecheck run` runs, traces and judges the cases of the specs. */
#include "tools/run/execute.h"
#include "tools/run/inherit.h"

static int run_specs(const tc_args *args)
{
    tc_execution execution;
    int status = tc_execute(args, TC_PURPOSE_RUN, &execution);
    status = tc_execution_conclude(args, &execution, status);
    tc_execution_free(&execution);
    return status;
}

static int run(const tc_args *args)
{
    const tc_args all = tc_inherit_options(args, TC_PURPOSE_RUN);
    return tc_reports_replace_or_remove(&all, run_specs);
}

static const tc_option options[] = {
    {"--results", "DIR", "judge the final buffers in an export's folder, and execute nothing",
     false},
    {0},
};

const tc_command tc_command_run = {
    .name = "run",
    .operands = "[SPEC|DIR...]",
    .summary = "run, trace and judge the specs' cases",
    .details =
        "Folders are searched recursively; the default is spec/. No golden file is written.\n"
        "A run that was stopped or killed goes on with `run --out RUN --resume`.",
    .max_operands = SIZE_MAX,
    .options = {tc_selection_options, tc_execution_options, TC_CONCLUSION_OPTIONS, options},
    .run = run,
};

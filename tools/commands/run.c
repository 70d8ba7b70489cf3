/* `tilecheck run` runs, traces and judges the cases of the specs. */
#include "tools/run/execute.h"
#include "tools/run/inherit.h"

/* The revision's run has a folder of its own, and takes only what decides its verdicts. */
static bool check_suits_revision(const tc_args *args, tc_error *err)
{
    static const char *const refused[] = {"--out",      "--resume",       "--label",
                                          "--keep",     "--max-failures", "--results",
                                          "--coverage", "--baseline"};
    for (size_t i = 0; i < TC_COUNT(refused); i++)
        if (tc_args_has(args, refused[i]))
            return tc_fail(
                err, TC_NOWHERE,
                "%s cannot go with --revision; to use it, check that revision out and run it there",
                refused[i]);
    return true;
}

static int run_revision(const tc_args *args, tc_execution *execution)
{
    tc_error err;
    const char *name = tc_args_value(args, "--revision");
    tc_revision revision;
    *execution = (tc_execution){0};
    if (!check_suits_revision(args, &err) ||
        !tc_execute_parse(args, TC_PURPOSE_RUN, execution, &err) ||
        !tc_revision_of(&revision, name, args->arena, &err))
        return tc_command_fail(&err);
    revision.takes_golden = true;
    const int status = tc_revision_run(args, revision, &execution->options, &execution->folder);
    if (status != TC_EXIT_OK || execution->folder)
        return status;
    tc_fail(&err, TC_NOWHERE, "nothing to run: %s has none of these specs in this folder", name);
    return tc_command_fail(&err);
}

static int run_specs(const tc_args *args)
{
    tc_execution execution;
    int status = tc_args_has(args, "--revision") ? run_revision(args, &execution)
                                                 : tc_execute(args, TC_PURPOSE_RUN, &execution);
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
    {"--revision", "REV", "run the specs and sources as they were at that git revision", false},
    {0},
};

const tc_command tc_command_run = {
    .name = "run",
    .operands = "[SPEC|DIR...]",
    .summary = "run, trace and judge the specs' cases",
    .details = "Folders are searched recursively; the default is spec/. No golden file is written. "
               "A run that was stopped or killed goes on with `run --out RUN --resume`.",
    .max_operands = SIZE_MAX,
    .options = {tc_selection_options, tc_execution_options, TC_CONCLUSION_OPTIONS, options},
    .run = run,
};

/* `tilecheck regen` runs the specs, or takes a stored run, and rewrites the golden files from
 * it. */
#include "tools/regen/accept.h"
#include "tools/regen/stored.h"
#include "tools/run/command_line.h"
#include "tools/run/inherit.h"
#include "tools/show/pick.h"

static const tc_option options[] = {
    {"--dry-run", NULL, "say what would change, and write no golden file", false},
    {"--check", NULL, "like --dry-run, but exit with 1 if any golden line would change", false},
    {"--from", "RUN", "accept that finished run's results, without running them again", false},
    {0},
};

static bool check_options(const tc_args *args, tc_error *err)
{
    static const struct {
        const char *option, *why;
    } refusals[] = {
        {"--set", "golden lines are those of the specs as written"},
        {"--shard", "run the shards, merge them, and use `regen --from RUN`"},
        {"--no-golden", "use `run --no-golden`, or `regen --dry-run`"},
    };
    for (size_t i = 0; i < TC_COUNT(refusals); i++)
        if (tc_args_has(args, refusals[i].option))
            return tc_fail(err, TC_NOWHERE, "regen refuses %s: %s", refusals[i].option,
                           refusals[i].why);
    return !tc_args_has(args, "--from") || !tc_args_has(args, "--failed-in") ||
           tc_fail(err, TC_NOWHERE,
                   "--from takes no --failed-in; narrow it with -k, or name specs");
}

static int accept_results(const tc_args *args, const tc_execution *execution, tc_text *report)
{
    tc_error err;
    bool has_changed = false;
    const bool is_check = tc_args_has(args, "--check");
    tc_acceptance acceptance = {
        .run = tc_run_open(execution->folder, &err),
        .specs = execution->batch.specs,
        .codelets = args->codelets,
        .golden_dir = execution->options.golden_dir,
        .at_start = &execution->batch.goldens,
        .is_dry_run = tc_args_has(args, "--dry-run") || is_check,
        .baseline = execution->baseline,
        .program = args->argv[0],
        .has_changed = &has_changed,
    };
    /* A new run holds only what -k selected; a stored one may hold more. */
    const bool ok = acceptance.run &&
                    (!tc_args_has(args, "--from") ||
                     tc_pick_patterns(args, acceptance.run, &acceptance.patterns,
                                      &acceptance.n_patterns, &err)) &&
                    tc_accept(&acceptance, report, &err);
    tc_run_close(acceptance.run);
    const bool is_stale = ok && is_check && has_changed;
    if (is_stale)
        tc_text_puts(report, "The check fails, because the golden files are out of date\n");
    if (is_stale || (ok && acceptance.is_dry_run && tc_args_has(args, "--resume"))) {
        tc_text_puts(report, "To accept its results: tilecheck regen");
        tc_put_option(report, (tc_parsed_option){"--from", execution->folder}, args->arena);
        tc_text_puts(report, "\n");
    }
    return !ok ? tc_command_fail(&err) : is_stale ? TC_EXIT_FAILED : TC_EXIT_OK;
}

static int run_and_accept(const tc_args *args)
{
    tc_error err;
    if (!check_options(args, &err))
        return tc_command_fail(&err);
    tc_execution execution;
    tc_text report = {0};
    const char *from = tc_args_value(args, "--from");
    int status = from ? tc_execute_from_stored(args, from, &execution)
                      : tc_execute(args, TC_PURPOSE_REGEN, &execution);
    if (status == TC_EXIT_OK)
        status = tc_execution_run_revision(args, &execution);
    if (status == TC_EXIT_OK)
        status = accept_results(args, &execution, &report);
    else
        tc_text_puts(&report, TC_NOTHING_ACCEPTED);
    if (from && status > TC_EXIT_FAILED)
        execution.folder = NULL; /* nothing ran, so there is nothing to sum up */
    execution.remarks = tc_text_string(&report);
    status = tc_execution_conclude(args, &execution, status);
    tc_execution_free(&execution);
    tc_text_free(&report);
    return status;
}

static int regen(const tc_args *args)
{
    const tc_args all = tc_inherit_options(args, TC_PURPOSE_REGEN);
    return tc_reports_replace_or_remove(&all, run_and_accept);
}

const tc_command tc_command_regen = {
    .name = "regen",
    .operands = "[SPEC|DIR...]",
    .summary = "run the specs, and accept the results as golden",
    .details =
        "A case that fails any judge but the golden file keeps its old line. So do cases that "
        "are skipped or not selected; only lines that the specs no longer have are removed. "
        "The changes are given in values too, if a stored run has the old ones. "
        "--set, --shard and --no-golden are refused.",
    .max_operands = SIZE_MAX,
    .options = {options, tc_selection_options, tc_execution_options, TC_CONCLUSION_OPTIONS},
    .run = regen,
};

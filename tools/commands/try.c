/* `tilecheck try` runs a one-off test that is written on the command line. */
#include "engine/diff/diff.h"
#include "engine/support/escape.h"
#include "tools/run/execute.h"
#include "tools/run/inspect.h"

static const tc_option options[] = {
    {"--print-buffers", NULL, "print each case's tensors", false},
    {"--cycles", NULL, "print each case's cycles, step by step", false},
    {"--memory", NULL, "print each case's memory, tile by tile", false},
    {"--compare-cycles", "DEVICE", "run on this device too, and compare the cycles", false},
    {"--compare-estimate", NULL, "run the assembly, and set its cycles beside the estimate", false},
    {"--cycle-threshold", "PERCENT",
     "the difference at which a comparison fails (default: 10 between devices, none from the "
     "estimate)",
     false},
    TC_OPTION_PATTERN,
    TC_OPTION_SET,
    TC_OPTION_JOBS,
    {"--out", "RUN", "the run folder (default: traces/TIME, linked as traces/try)", false},
    TC_OPTION_NO_GOLDEN,
    TC_OPTION_STRICT,
    TC_OPTION_TIMEOUT,
    TC_OPTION_TRACE_LEVEL,
    TC_OPTION_RUN_NONCE,
    {0},
};

/* As if --set had given it, which keeps the ids. */
static bool add_setting(tc_spec_options *specs, const char *key, const char *value, tc_arena *arena,
                        tc_error *err)
{
    const char **sets = TC_NEW(arena, const char *, specs->n_sets + 1);
    const char *set = tc_arena_printf(arena, "%s=%s", key, value);
    if (!sets || !set)
        return tc_fail_memory(err);
    for (size_t i = 0; i < specs->n_sets; i++)
        sets[i] = specs->sets[i];
    sets[specs->n_sets++] = set;
    specs->sets = sets;
    return true;
}

static bool parse(const tc_args *args, tc_execution *execution, tc_error *err)
{
    return tc_execute_parse(args, TC_PURPOSE_TRY, execution, err) &&
           (!tc_args_has(args, "--compare-estimate") ||
            add_setting(&execution->options.specs, "kernel", "asm", args->arena, err));
}

/* Runs the batch in a folder of its own: on another device, or if that is NULL for its estimates.
 */
static int run_counterpart(const tc_args *args, const char *device, const char **folder)
{
    tc_error err;
    tc_execution execution;
    if (!parse(args, &execution, &err) ||
        (device && !add_setting(&execution.options.specs, "device", device, args->arena, &err))) {
        tc_execution_free(&execution);
        return tc_command_fail(&err);
    }
    execution.options.specs.runs_estimates = !device;
    tc_request_use_try_folder(&execution.options);
    int status = tc_execute_batch(args, &execution);
    if (status == TC_EXIT_USAGE && device)
        tc_print(stderr, "tilecheck: note: --compare-cycles ran the test with --set device=%s\n",
                 device);
    if (status == TC_EXIT_OK && !(*folder = tc_arena_printf(args->arena, "%s", execution.folder))) {
        tc_fail_memory(&err);
        status = tc_command_fail(&err);
    }
    tc_execution_free(&execution);
    return status;
}

static int inspect(const char *folder, const tc_inspection *inspection)
{
    tc_error err;
    bool differs;
    if (!inspection->prints_buffers && !inspection->prints_cycles && !inspection->prints_memory &&
        !inspection->other_run && !inspection->estimate_run)
        return TC_EXIT_OK;
    if (!tc_inspect(folder, inspection, &differs, &err))
        return tc_command_fail(&err);
    if (differs)
        puts("The comparison failed, so the command fails even if every case passes.");
    putchar('\n');
    return differs ? TC_EXIT_FAILED : TC_EXIT_OK;
}

static int run_and_inspect(const tc_args *args)
{
    tc_error err;
    tc_inspection inspection = {
        .prints_buffers = tc_args_has(args, "--print-buffers"),
        .prints_cycles = tc_args_has(args, "--cycles"),
        .prints_memory = tc_args_has(args, "--memory"),
        .threshold_percent = TC_CYCLE_THRESHOLD,
        .limits_estimates = tc_args_has(args, "--cycle-threshold"),
    };
    if (!tc_args_real(args, "--cycle-threshold", 0, TC_CYCLE_THRESHOLD_MAX,
                      &inspection.threshold_percent, &err))
        return tc_command_fail(&err);
    const char *device = tc_args_value(args, "--compare-cycles");
    if (inspection.limits_estimates && !device && !tc_args_has(args, "--compare-estimate"))
        fputs("tilecheck: warning: --cycle-threshold does nothing without --compare-cycles or "
              "--compare-estimate\n",
              stderr);
    int status = device ? run_counterpart(args, device, &inspection.other_run) : TC_EXIT_OK;
    if (status == TC_EXIT_OK && tc_args_has(args, "--compare-estimate"))
        status = run_counterpart(args, NULL, &inspection.estimate_run);
    if (status != TC_EXIT_OK)
        return status;

    tc_execution execution;
    status =
        parse(args, &execution, &err) ? tc_execute_batch(args, &execution) : tc_command_fail(&err);
    int inspected = status == TC_EXIT_OK ? inspect(execution.folder, &inspection) : TC_EXIT_OK;
    status = tc_execution_conclude(args, &execution, status);
    tc_execution_free(&execution);
    return TC_MAX(status, inspected);
}

static int try_codelet(const tc_args *args)
{
    return tc_reports_replace_or_remove(args, run_and_inspect);
}

const tc_command tc_command_try = {
    .name = "try",
    .operands = "CODELET [--PARAM VALUE...]...",
    .summary = "run a one-off test, with no spec or golden file",
    .details = "Several values make an axis. `tilecheck describe CODELET` lists the parameters.\n"
               "  tilecheck try cast --vertex Cast1D --from half --to int ushort --size 5000",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {options, TC_CONCLUSION_OPTIONS},
    .keeps_unknown_options = true,
    .run = try_codelet,
};

/* `tilecheck explore` tries new seeds, sizes and values, and prints a shrunk spec for each cause of
 * failure. */
#include "engine/batch/interrupt.h"
#include "engine/python/readiness.h"
#include "engine/support/escape.h"
#include "tools/run/command_line.h"
#include "tools/run/console.h"
#include "tools/run/request.h"
#include "tools/search/expedition.h"
#include "tools/search/saved_suite.h"

#include <inttypes.h>

static const double DEFAULT_SECONDS = 60, DEFAULT_TIMEOUT_SECONDS = 10;

static const tc_option options[] = {
    {"--for", "TIME", "explore for this long, or until this time of day: 10m, 06:30 (default: 1m)",
     false},
    TC_OPTION_SAVE,
    {"--seed", "N", "the first process's seed; each further one has the next (default: a new one)",
     false},
    {"--tries", "N", "stop each process after N tries; without --for, there is no other limit",
     false},
    {"-j", "N", "processes that explore (default: the cores allowed)", false},
    {0},
};

/* A command that repeats a find needs these too. */
static const tc_option repeated_options[] = {
    TC_OPTION_PATTERN,
    TC_OPTION_NIGHTLY,
    TC_OPTION_SET,
    TC_OPTION_STRICT,
    {"--timeout", "SECONDS", "the limit for each try (default: 10)", false},
    {0},
};

static const char *repeat_command(const tc_args *args)
{
    tc_text command = {0};
    tc_escape_shell(&command, args->argv[0]);
    tc_text_puts(&command, " explore");
    tc_put_operands(&command, args);
    tc_put_options(&command, args, repeated_options);
    tc_text_puts(&command, " -j 1");
    return tc_text_take(&command, args->arena);
}

static bool parse(const tc_args *args, tc_batch_options *batch, tc_exploration *plan,
                  tc_expedition *expedition, tc_error *err)
{
    const char *save = tc_args_value(args, "--save");
    double seconds = tc_args_has(args, "--tries") ? 0 : DEFAULT_SECONDS;
    uint32_t drawn;
    if (!tc_request_parse(batch, args, TC_PURPOSE_RUN, err) || !tc_nonce_draw(&drawn, err) ||
        !tc_duration_read_until("--for", tc_args_value(args, "--for"), &seconds, err))
        return false;
    batch->specs.is_covering = true;
    *plan = (tc_exploration){.is_strict = batch->is_strict,
                             .timeout_seconds = tc_args_has(args, "--timeout")
                                                    ? batch->timeout_seconds
                                                    : DEFAULT_TIMEOUT_SECONDS,
                             .seconds = seconds,
                             .most_tries = UINT64_MAX};
    *expedition =
        (tc_expedition){plan, drawn, (uint32_t)batch->n_runners, .command = repeat_command(args)};
    return (expedition->command || tc_fail_memory(err)) &&
           tc_args_integer(args, "--seed", 0, INT64_MAX, &expedition->first_seed, err) &&
           tc_args_integer(args, "--tries", 1, INT64_MAX, &plan->most_tries, err) &&
           (!save || (expedition->save_folder = tc_saved_suite_prepare(save, args->arena, err)));
}

/* As comments, so that all that is printed is a spec. */
static void print_summary(const tc_expedition *x)
{
    const size_t n_tests = x->plan->n_tests, n_left_out = x->plan->n_tests_left_out;
    if (n_left_out)
        printf("# Left out: %zu skipped, negative, exhaustive or fixed test%s\n", n_left_out,
               tc_plural(n_left_out));
    if (x->n_unasked)
        tc_print(stdout,
                 "# Not reported: %" PRIu64
                 " failure%s on values that the tests' fills never give. If a "
                 "kernel must take those, give its input a wider 'range', or 'fill: edges'\n#   "
                 "The first was in %.*s\n",
                 x->n_unasked, tc_plural(x->n_unasked), (int)strcspn(x->first_unasked.text, "\n"),
                 x->first_unasked.text);
    if (x->n_lines)
        printf("# The tries reached %zu of %zu lines of your sources\n", x->n_lines_reached,
               x->n_lines);
    printf("# %" PRIu64 " %s of %zu test%s, from seed %" PRIu64
           ", on the model and without golden files: %zu cause%s of failure\n",
           x->n_tries, x->n_tries == 1 ? "try" : "tries", n_tests, tc_plural(n_tests),
           x->first_seed, x->n_finds, tc_plural(x->n_finds));
}

static bool prepare(const tc_args *args, const tc_batch_result *batch, tc_exploration *plan,
                    tc_error *err)
{
    tc_loader *loader = tc_specs_loader(batch->specs);
    tc_coverage_seal(tc_loader_coverage(loader));
    plan->specs = batch->specs;
    if (!tc_python_check_readiness(loader, TC_DEFAULT_TIMEOUT_SECONDS, &(tc_phrase){""}, err) ||
        !tc_exploration_plan(plan, &batch->selection.cases, args->arena, err))
        return false;
    return plan->n_tests ||
           tc_fail(
               err, TC_NOWHERE,
               "there is nothing to explore: each test is skipped, negative or exhaustive, or "
               "its 'expect' fixes its data; give a test a 'reference' in place of those values");
}

static int explore_cases(const tc_args *args, tc_expedition *expedition)
{
    tc_error err;
    const char *save = tc_args_value(args, "--save");
    int status = TC_EXIT_OK;
    const bool ok = tc_expedition_run(expedition, args->arena, &err);
    if (tc_interrupted()) {
        tc_print(stderr, "tilecheck: error: stopped by %s\n", tc_interrupted());
        status = TC_EXIT_UNFINISHED;
    } else if (!ok || (!expedition->n_tries &&
                       !tc_fail(&err, TC_NOWHERE,
                                "nothing was tried, as no draw gave a case that the "
                                "specs allow; explore for longer"))) {
        status = tc_command_fail(&err);
    }
    if (!tc_finds_print(expedition->printed, expedition->n_finds, &err) ||
        (save && expedition->n_finds &&
         !tc_saved_suite_append(save, expedition->saved, expedition->n_finds, &err))) {
        tc_command_fail(&err);
        status = TC_EXIT_UNFINISHED;
    }
    print_summary(expedition);
    return TC_MAX(status, expedition->n_finds ? TC_EXIT_FAILED : TC_EXIT_OK);
}

static int explore(const tc_args *args)
{
    tc_error err;
    tc_batch_options options_of_batch;
    tc_exploration plan;
    tc_expedition expedition;
    if (!parse(args, &options_of_batch, &plan, &expedition, &err))
        return tc_command_fail(&err);
    tc_interrupt_catch();
    tc_batch_result batch;
    int status = tc_console_batch(tc_batch_select, &options_of_batch, &batch);
    if (status == TC_EXIT_OK)
        status = prepare(args, &batch, &plan, &err) ? explore_cases(args, &expedition)
                                                    : tc_command_fail(&err);
    tc_batch_result_free(&batch);
    return status;
}

const tc_command tc_command_explore = {
    .name = "explore",
    .operands = "[SPEC|DIR...]",
    .summary = "try new seeds, sizes and values, and print a shrunk spec for each failure",
    .details =
        "Numbers stay within the span of their axis. Every judge but the golden file applies. "
        "The status is 1 if any case failed.\n"
        "  tilecheck explore spec/axpy.yaml --for 10m --save spec/found.yaml",
    .max_operands = SIZE_MAX,
    .options = {options, repeated_options},
    .run = explore,
};

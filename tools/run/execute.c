/* Hands a command line's options to the engine, and says how to go on if the run is cut short. */
#include "tools/run/execute.h"

#include "engine/batch/false_start.h"
#include "engine/batch/folder.h"
#include "engine/batch/interrupt.h"
#include "engine/support/escape.h"
#include "tools/run/command_line.h"
#include "tools/run/console.h"
#include "tools/run/inherit.h"

#include <time.h>

/* The command as it was typed, without what would stop it again, and with links to runs pinned. */
static void print_how_to_go_on(const tc_args *args, const tc_execution *execution)
{
    static const char *const dropped[] = {"--out", "--resume", "--stop-after", "--max-failures"};
    const tc_batch_options *options = &execution->options;
    const char *folder = execution->batch.folder ? execution->batch.folder : options->out;
    if (!folder || options->purpose == TC_PURPOSE_TRY)
        return;
    tc_text command = {0};
    tc_escape_shell(&command, args->argv[0]);
    tc_text_printf(&command, " %s", args->argv[1]);
    tc_put_operands(&command, args);
    for (size_t i = 0; i < args->n_options; i++) {
        tc_parsed_option option = args->options[i];
        if (strcmp(option.name, "--failed-in") == 0)
            option.value = options->filter.failed_in;
        if (strcmp(option.name, "--baseline") == 0)
            option.value = execution->baseline;
        for (size_t j = 0; j < TC_COUNT(dropped); j++)
            if (strcmp(option.name, dropped[j]) == 0)
                option.value = NULL;
        if (option.value)
            tc_put_option(&command, option, args->arena);
    }
    tc_put_option(&command, (tc_parsed_option){"--out", folder}, args->arena);
    if (!command.failed)
        tc_print(stderr, "tilecheck: the run is unfinished; to go on:\n  %s --resume\n",
                 command.bytes);
    tc_text_free(&command);
}

bool tc_execute_parse(const tc_args *args, tc_purpose purpose, tc_execution *execution,
                      tc_error *err)
{
    return tc_execution_prepare(args, execution, err) &&
           tc_request_parse(&execution->options, args, purpose, err);
}

/* The time that a revision takes counts against --stop-after. */
static int take_baseline(const tc_args *args, tc_execution *execution)
{
    tc_batch_options *options = &execution->options;
    const time_t started = time(NULL);
    const tc_revision revision = execution->revision;
    const int status = tc_execution_run_revision(args, execution);
    if (status != TC_EXIT_OK)
        tc_error_set(&execution->batch.first_error, TC_NOWHERE, "the baseline %s could not be run",
                     revision.name);
    if (options->stop_after_seconds > 0 && revision.commit)
        options->stop_after_seconds =
            TC_MAX(options->stop_after_seconds - difftime(time(NULL), started), 0.001);
    if (options->stop_after_seconds > 0)
        options->ordered_after = execution->baseline;
    options->own_lines = tc_inherit_record(args, execution->baseline);
    if (!args->arena->failed)
        return status;
    tc_fail_memory(&execution->batch.first_error);
    return tc_command_fail(&execution->batch.first_error);
}

int tc_execute_batch(const tc_args *args, tc_execution *execution)
{
    tc_interrupt_catch();
    int status = take_baseline(args, execution);
    if (status != TC_EXIT_OK)
        return status;
    status = tc_console_batch(tc_batch_run, &execution->options, &execution->batch);
    execution->folder = execution->batch.has_run ? execution->batch.folder : NULL;
    execution->remarks = execution->batch.golden_remarks;
    if (status == TC_EXIT_UNFINISHED)
        print_how_to_go_on(args, execution);
    return status;
}

/* The label whose link the run would have moved, or NULL. */
static const char *find_moving_label(const tc_args *args)
{
    tc_error ignored;
    const char *label = tc_args_value(args, "--label"), *out = tc_args_value(args, "--out");
    if (!label || strcmp(label, TC_LINK_TRY) == 0 ||
        !tc_label_check(TC_TRACES_DIR, label, &ignored))
        return NULL;
    tc_folder_use use;
    const bool goes_on = out && tc_args_has(args, "--resume") &&
                         tc_folder_inspect(out, &use, &ignored) && use == TC_FOLDER_RUN;
    return goes_on ? NULL : label;
}

/* With --failed-in, the links stay on the run whose failures are being worked through. */
static void record_false_start(const tc_args *args, const tc_error *cause)
{
    tc_error err;
    const tc_false_start start = {TC_TRACES_DIR, tc_recorded_command(args), cause};
    if (!start.command || tc_args_has(args, "--failed-in"))
        return;
    const char *const links[] = {tc_args_has(args, "--out") ? NULL : TC_LINK_LATEST,
                                 find_moving_label(args)};
    for (size_t i = 0; i < TC_COUNT(links); i++)
        if (links[i] && !tc_false_start_record(&start, links[i], &err))
            tc_print(stderr,
                     "tilecheck: warning: " TC_TRACES_DIR
                     "/%s still leads to an earlier run: %s: %s\n",
                     links[i], err.file, err.msg);
}

int tc_execute(const tc_args *args, tc_purpose purpose, tc_execution *execution)
{
    tc_error err;
    const bool is_parsed = tc_execute_parse(args, purpose, execution, &err);
    const int status = is_parsed ? tc_execute_batch(args, execution) : tc_command_fail(&err);
    if (!execution->folder)
        record_false_start(args, is_parsed ? &execution->batch.first_error : &err);
    return status;
}

/* Hands a command line's options to the engine, and says how to go on if the run is cut short. */
#include "tools/run/execute.h"

#include "engine/batch/interrupt.h"
#include "engine/support/escape.h"
#include "tools/run/command_line.h"
#include "tools/run/console.h"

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

int tc_execute_batch(const tc_args *args, tc_execution *execution)
{
    tc_interrupt_catch();
    const int status = tc_console_batch(tc_batch_run, &execution->options, &execution->batch);
    execution->folder = execution->batch.has_run ? execution->batch.folder : NULL;
    execution->remarks = execution->batch.golden_remarks;
    if (status == TC_EXIT_UNFINISHED)
        print_how_to_go_on(args, execution);
    return status;
}

int tc_execute(const tc_args *args, tc_purpose purpose, tc_execution *execution)
{
    tc_error err;
    return tc_execute_parse(args, purpose, execution, &err) ? tc_execute_batch(args, execution)
                                                            : tc_command_fail(&err);
}

#include "tools/report/reports.h"
#include "tools/report/summary.h"

static int report(const tc_args *args)
{
    tc_error err;
    if (args->n_options == 0) {
        tc_fail(&err, TC_NOWHERE,
                "name a report to write, as in: tilecheck report RUN --html FILE");
        return tc_command_fail(&err);
    }
    tc_run *run = tc_run_open(args->operands[0], &err);
    if (!run)
        return tc_command_fail(&err);
    int status = tc_run_is_finished(run) ? TC_EXIT_OK : TC_EXIT_UNFINISHED;
    tc_summary_print_unfinished(stderr, run);
    if (!tc_reports_check(args, &err) || !tc_reports_write(args, run, &err))
        status = tc_command_fail(&err);
    tc_run_close(run);
    return status;
}

const tc_command tc_command_report = {
    .name = "report",
    .operands = "RUN",
    .summary = "write a stored run in another form",
    .details = "The status is 0 whatever the verdicts are, and 3 for an unfinished run.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {tc_report_options},
    .run = report,
};

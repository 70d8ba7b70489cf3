/* The `report` command writes a stored run as JSON, JUnit, HTML or a Perfetto timeline. */
#include "tools/report/perfetto.h"
#include "tools/report/reports.h"
#include "tools/report/summary.h"
#include "tools/show/pick.h"

static const tc_option options[] = {
    {TC_PERFETTO_OPTION, "FILE", "write one case's timeline as Chrome trace JSON", false},
    {"-k", "CASE", "the case for --perfetto: an id, or a pattern that picks one", false},
    {0},
};

static bool write_perfetto(const tc_args *args, tc_run *run, tc_error *err)
{
    const char *path = tc_args_value(args, TC_PERFETTO_OPTION), *text = tc_args_value(args, "-k");
    if (!path)
        return !text ||
               tc_fail(err, TC_NOWHERE,
                       "-k picks the case for --perfetto; the other reports cover the whole run");
    if (!text && tc_run_count(run) != 1)
        return tc_fail(err, TC_NOWHERE, "--perfetto draws one case; name it with -k CASE");
    tc_record record;
    return tc_pick_case(run, text ? text : "*", args->arena, &record, err) &&
           tc_perfetto_write(&record, path, err);
}

static int write_reports(const tc_args *args)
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
    if (!tc_reports_check_against(args, run, &err) || !write_perfetto(args, run, &err) ||
        !tc_reports_write(args, run, &err))
        status = tc_command_fail(&err);
    tc_run_close(run);
    return status;
}

static int report(const tc_args *args)
{
    return tc_reports_replace_or_remove(args, write_reports);
}

const tc_command tc_command_report = {
    .name = "report",
    .operands = "RUN",
    .summary = "write a stored run in another form",
    .details = "The status is 0 whatever the verdicts are, and 3 for an unfinished run.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {tc_report_options, options},
    .run = report,
};

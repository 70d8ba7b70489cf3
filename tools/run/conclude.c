/* Finds the baseline, and makes the summary and the reports from the run as it is stored. */
#include "tools/run/conclude.h"

#include "engine/batch/folder.h"
#include "engine/batch/path.h"
#include "engine/support/escape.h"
#include "tools/report/summary.h"
#include "tools/run/command_line.h"

#include <unistd.h>

const tc_option tc_baseline_options[] = {
    {"--baseline", "RUN",
     "split failures into new, still failing and fixed since that run, or since git:REV", false},
    {0},
};

/* traces/LABEL becomes traces/LABEL.previous when this run starts; a resumed run has moved it. */
static const char *find_night_before(const tc_args *args, const char *baseline, bool *is_of_label)
{
    const char *label = tc_args_value(args, "--label"), *out = tc_args_value(args, "--out");
    const char *current = tc_arena_printf(args->arena, TC_TRACES_DIR "/%s", label ? label : "");
    const char *previous =
        tc_arena_printf(args->arena, "%s" TC_LINK_PREVIOUS, current ? current : "");
    *is_of_label = label && current && previous &&
                   (strcmp(baseline, previous) == 0 || strcmp(baseline, current) == 0);
    if (!*is_of_label)
        return baseline;
    return out && tc_path_is_same(out, current) ? previous : current;
}

static bool find_baseline(const tc_args *args, tc_execution *execution, tc_error *err)
{
    const char *baseline = tc_args_value(args, "--baseline");
    if (!tc_revision_find(&execution->revision, baseline, args->arena, err))
        return false;
    if (!baseline || execution->revision.commit)
        return true;
    bool is_of_label;
    baseline = find_night_before(args, baseline, &is_of_label);
    if (is_of_label && access(baseline, F_OK) != 0) {
        fputs("tilecheck: no baseline: this is the first run with its label\n", stderr);
        return true;
    }
    execution->baseline = tc_started_run_path(baseline, args->arena);
    const char *out = tc_args_value(args, "--out");
    if (out && tc_path_is_same(out, execution->baseline))
        return tc_fail(err, TC_IN_FILE(baseline),
                       "a run cannot be its own baseline; name an earlier run, or leave --baseline "
                       "out to keep the one that the run began with");
    execution->open_baseline = tc_run_open(execution->baseline, err);
    return execution->open_baseline != NULL;
}

bool tc_execution_prepare(const tc_args *args, tc_execution *execution, tc_error *err)
{
    *execution = (tc_execution){0};
    return find_baseline(args, execution, err) && tc_reports_check(args, err) &&
           (!args->arena->failed || tc_fail_memory(err));
}

int tc_execution_run_revision(const tc_args *args, tc_execution *execution)
{
    tc_revision revision = execution->revision;
    if (!revision.commit)
        return TC_EXIT_OK;
    revision.takes_golden = execution->options.purpose == TC_PURPOSE_RUN;
    execution->revision.commit = NULL;
    const int status =
        execution->folder
            ? tc_revision_run_like(args, revision, execution->folder, &execution->baseline)
            : tc_revision_run(args, revision, &execution->options, &execution->baseline);
    if (status == TC_EXIT_OK && !execution->baseline)
        tc_print(stderr, "tilecheck: no baseline: %s has none of these specs\n", revision.name);
    return status;
}

static int report(const tc_args *args, const tc_execution *execution, tc_tally *tally)
{
    tc_error err;
    int status = TC_EXIT_OK;
    /* A baseline that has gone, or a report that cannot be written, must not cost the summary. */
    if (execution->baseline && !(tally->baseline.run = tc_run_open(execution->baseline, &err)))
        status = tc_command_fail(&err);
    if (!tc_reports_write(args, tally->run, &err)) {
        err.is_system = true;
        status = tc_command_fail(&err);
    }
    if (!tc_tally_count(tally, &err) ||
        !tc_summary_print(stdout, tally, args->argv[0], execution->remarks, &err))
        return tc_command_fail(&err);
    if (!tc_run_is_finished(tally->run))
        return TC_EXIT_UNFINISHED;
    return TC_MAX(status, tally->n_by_status[TC_FAIL] ? TC_EXIT_FAILED : TC_EXIT_OK);
}

int tc_execution_conclude(const tc_args *args, tc_execution *execution, int status)
{
    tc_error err;
    if (!execution->folder)
        return status;
    const int baseline_status = tc_execution_run_revision(args, execution);
    status = TC_MAX(status, baseline_status);
    tc_tally tally = {.run = tc_run_open(execution->folder, &err),
                      .accepted_kinds = execution->accepted_kinds};
    const int its_status = tally.run ? report(args, execution, &tally) : tc_command_fail(&err);
    tc_run_close(tally.run);
    tc_run_close(tally.baseline.run);
    tc_run_close(execution->open_baseline);
    execution->open_baseline = NULL;
    tc_tally_free(&tally);
    status = TC_MAX(status, its_status);
    /* Nights that are all cut short must not fill the disk. */
    const bool prunes = status <= TC_EXIT_FAILED ||
                        (status == TC_EXIT_UNFINISHED && execution->options.kept_seconds > 0);
    if (prunes && !tc_batch_prune(&execution->options, execution->folder, &err))
        tc_print(stderr, "tilecheck: warning: old runs were not all pruned: %s: %s\n", err.file,
                 err.msg);
    return status;
}

void tc_execution_free(tc_execution *execution)
{
    tc_batch_result_free(&execution->batch);
    tc_run_close(execution->open_baseline);
    *execution = (tc_execution){0};
}

/* `run`, `regen`, `try`, `merge` and `submit` share these steps around their run. Beforehand they
 * check the baseline and the reports' paths; afterwards they write reports, print the summary and
 * prune. */
#ifndef TC_RUN_CONCLUDE_H
#define TC_RUN_CONCLUDE_H

#include "engine/batch/batch.h"
#include "tools/cli/command.h"
#include "tools/report/reports.h"
#include "tools/run/revision.h"

extern const tc_option tc_baseline_options[];
#define TC_CONCLUSION_OPTIONS tc_report_options, tc_baseline_options

typedef struct {
    tc_batch_options options; /* zeroed, as is the result, if the command has no batch of its own */
    tc_batch_result batch;
    const char *folder;      /* the run to sum up, or NULL */
    const char *baseline;    /* the run that --baseline named at the start, or NULL */
    tc_run *open_baseline;   /* so that no other run prunes it meanwhile */
    const char *remarks;     /* lines to print with the summary, or NULL */
    uint32_t accepted_kinds; /* findings that `regen --from` has made good */
    tc_revision revision;    /* one that --baseline names, until it has been run */
} tc_execution;

/* Call this first, before a new run moves the links that --baseline may name. Free the execution
 * whatever it returns. */
bool tc_execution_prepare(const tc_args *args, tc_execution *execution, tc_error *err);
/* Makes `baseline` the run of the revision, if --baseline names one. The cases are those of
 * `folder`, or before there is one, of `options`. It prints any error, and returns a status. */
int tc_execution_run_revision(const tc_args *args, tc_execution *execution);
/* Takes the exit status so far, and returns the command's. Without a folder it does nothing. */
int tc_execution_conclude(const tc_args *args, tc_execution *execution, int status);
void tc_execution_free(tc_execution *execution);

#endif

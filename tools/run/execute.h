/* Performs a whole batch for a command line: loads the specs, selects, runs and traces. `run`,
 * `try` and `regen` are built on it. */
#ifndef TC_RUN_EXECUTE_H
#define TC_RUN_EXECUTE_H

#include "engine/spec/specs.h"
#include "tools/cli/command.h"
#include "tools/report/reports.h"

/* -k, --nightly, --set, --shard, --failed-in */
extern const tc_option tc_selection_options[];
/* -j, --out, --golden, --no-golden, --resume, --timeout, --trace-level, --stop-after,
 * --max-failures, --label, --keep */
extern const tc_option tc_execution_options[];
extern const tc_option tc_baseline_options[];
#define TC_CONCLUSION_OPTIONS tc_report_options, tc_baseline_options

typedef enum {
    TC_PURPOSE_RUN,
    TC_PURPOSE_REGEN, /* golden files are about to be rewritten, so they judge nothing */
    TC_PURPOSE_TRY,   /* the operands are a codelet and its parameters */
} tc_purpose;

/* The strings live in the arguments' arena. */
typedef struct {
    tc_specs *specs;
    const char *folder;      /* NULL if nothing was run */
    const char *golden_dir;  /* --golden, or the default */
    const char *baseline;    /* the run that --baseline named at the start, or NULL */
    const char *remarks;     /* lines to print with the summary, or NULL */
    uint32_t accepted_kinds; /* findings that `regen --from` has made good */
    const char *label;
    uint64_t n_kept; /* --keep; 0: all */
    int lock;        /* keeps other runs out of the folder */
} tc_execution;

/* Prints errors and progress, and nothing on standard output. Returns TC_EXIT_OK if the run is
 * finished, whatever its verdicts; TC_EXIT_UNFINISHED, having printed how to go on; or
 * TC_EXIT_USAGE. Free the execution in every case. */
int tc_execute(const tc_args *args, tc_purpose purpose, tc_execution *execution);
/* The first step of tc_execute, for commands that come by their run in another way. */
bool tc_execution_prepare(const tc_args *args, tc_execution *execution, tc_error *err);
/* Given tc_execute's status: if there is a run folder, writes the reports that the arguments ask
 * for, prints the summary and prunes. Returns the command's exit status. */
int tc_execution_conclude(const tc_args *args, const tc_execution *execution, int status);
void tc_execution_free(tc_execution *execution);

/* The default operand, and the default of --golden. */
#define TC_SPEC_DIR "spec"
#endif

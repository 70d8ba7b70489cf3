/* The options hold all that a caller can ask of a batch. Start from tc_batch_defaults and change
 * what you need. The strings and arrays must outlive the batch's result. */
#ifndef TC_BATCH_OPTIONS_H
#define TC_BATCH_OPTIONS_H

#include "engine/batch/defaults.h"
#include "engine/batch/selection.h"
#include "engine/judge/judge.h"
#include "engine/trace/manifest.h"

#define TC_REGEN_REASON "regen"
#define TC_TRY_REASON "try"
#define TC_TRACE_LEVEL_NORMAL "normal"
#define TC_TRACE_LEVEL_FULL "full"

typedef enum {
    TC_PURPOSE_RUN,
    TC_PURPOSE_REGEN, /* golden files are about to be rewritten, so they judge nothing */
    TC_PURPOSE_TRY,   /* a one-off test, which has no golden file and is not the latest run */
} tc_purpose;

/* A copy of the workspace as it was at a commit. Its run goes into a folder of `traces_dir` that is
 * named after all that the verdicts rest on, and what that folder holds is not run again. */
typedef struct {
    const char *commit;
    const char *root;        /* the copy's, without links */
    const char *real_folder; /* the one that the working folder is a copy of */
} tc_checkout;

typedef struct {
    tc_purpose purpose;
    const char *command;   /* what the run records as its command line; it is never parsed */
    tc_manifest own_lines; /* more for the run to record; a batch does not read them */
    tc_spec_options specs; /* its errors go to the batch's listener, not to `report` */
    tc_filter filter;

    const char *traces_dir; /* holds time-named runs, and the links to runs */
    const char *out;        /* the run folder; NULL: a new one that is named after the time */
    const char *label;      /* the name of a link to the run, or NULL */
    bool resumes;           /* goes on with the run in `out`, if there is one */
    uint64_t n_kept;        /* by tc_batch_prune; 0: all */
    bool has_nonce;         /* or else the run draws one, if a case has `nonce: random` */
    uint32_t nonce;

    const char *golden_dir;
    bool ignores_golden;
    bool is_strict; /* every case is, whatever its spec says */
    tc_judge_options judge;
    const char *results; /* the folder that `judge` takes final buffers from, to record; or NULL */
    /* Hashes a case's files in that folder, so that a run is not resumed with others. May be NULL.
     */
    bool (*hash_results)(const char *folder, const char *id, uint64_t *hash, tc_error *err);

    uint64_t n_runners; /* from 1 to TC_SEATS_MAX */
    double timeout_seconds;
    double stop_after_seconds; /* 0: never */
    uint64_t max_failures;     /* 0: any number */
    double kept_seconds; /* the age of the runs that tc_batch_prune removes; 0: it goes by n_kept */
    const char *ordered_after;   /* an earlier run, by which the cases are ordered; or NULL */
    const tc_checkout *checkout; /* the working folder is in this one; NULL if it is the user's */
} tc_batch_options;

/* A run of the specs in spec/, on every core that is allowed. */
tc_batch_options tc_batch_defaults(tc_codelets codelets);

/* NULL if the options leave the golden judge on. A key of --set may still turn it off. */
const char *tc_batch_why_golden_is_off(const tc_batch_options *options);

/* These read a value as both a command line and a manifest spell it. NULL changes nothing. */
bool tc_batch_set_shard(tc_batch_options *options, const char *text, tc_error *err);
bool tc_batch_set_timeout(tc_batch_options *options, const char *text, tc_error *err);
bool tc_batch_set_stop_after(tc_batch_options *options, const char *text, tc_error *err);
bool tc_batch_set_keep(tc_batch_options *options, const char *text, tc_error *err);
bool tc_batch_set_trace_level(tc_batch_options *options, const char *text, tc_error *err);

/* Seconds, or numbers with the units d, h, m, s and ms: "90", "1.5h", "7h30m". */
bool tc_duration_parse(const char *text, double *seconds);
/* The same for an option's value. NULL changes nothing. */
bool tc_duration_read(const char *option, const char *text, double *seconds, tc_error *err);
/* Likewise, but it also takes a local time of day, as in "06:30", for the time until then. */
bool tc_duration_read_until(const char *option, const char *text, double *seconds, tc_error *err);

#endif

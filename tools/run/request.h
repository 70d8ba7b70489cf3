/* What a command line asks of a batch, checked and with its defaults filled in. */
#ifndef TC_RUN_REQUEST_H
#define TC_RUN_REQUEST_H

#include "engine/batch/defaults.h"
#include "engine/batch/selection.h"
#include "tools/run/execute.h"

#define TC_TRACES_DIR "traces"
#define TC_TRY_LABEL "try"
#define TC_REGEN_REASON "regen"

#define TC_TRACE_LEVEL_NORMAL "normal"
#define TC_TRACE_LEVEL_FULL "full"

/* Options of `run` that `try` or `submit` have too. */
#define TC_OPTION_PATTERN                                                                      \
    {                                                                                          \
        "-k", "TEXT",                                                                          \
            "only the case with this id, else those that contain it; * matches anything", true \
    }
#define TC_OPTION_NIGHTLY                                                \
    {                                                                    \
        "--nightly", NULL, "include tests marked `nightly: true`", false \
    }
#define TC_OPTION_SET                                                                              \
    {                                                                                              \
        "--set", "KEY=VALUE", "override a parameter in every test; on an axis, select that value", \
            true                                                                                   \
    }
#define TC_OPTION_FAILED_IN                                                   \
    {                                                                         \
        "--failed-in", "RUN", "only the cases that failed in that run", false \
    }
#define TC_OPTION_JOBS                                                            \
    {                                                                             \
        "-j", "N", "processes that run cases (default: the cores allowed)", false \
    }
#define TC_OPTION_GOLDEN                                                       \
    {                                                                          \
        "--golden", "DIR", "the golden files' folder (default: golden)", false \
    }
#define TC_OPTION_NO_GOLDEN                                        \
    {                                                              \
        "--no-golden", NULL, "do not judge by golden files", false \
    }
#define TC_OPTION_TIMEOUT                                                                       \
    {                                                                                           \
        "--timeout", "SECONDS", "the limit for one case, compiling apart (default: 600)", false \
    }
#define TC_OPTION_TRACE_LEVEL                                                                  \
    {                                                                                          \
        "--trace-level", "LEVEL", "normal, or full to keep tensors above 256 KiB whole", false \
    }

/* It lives in the arguments' arena. */
typedef struct {
    tc_purpose purpose;
    tc_spec_options specs;
    tc_filter filter;
    const char *out; /* NULL: a new folder named after the time */
    const char *golden_dir;
    const char *golden_off; /* why the golden judge is off; NULL if it is on */
    const char *label;
    const char *results; /* --results, or NULL */
    bool resumes, keeps_whole_tensors;
    uint64_t n_runners;
    uint64_t max_failures, n_kept; /* 0: no limit */
    double timeout_seconds, stop_after_seconds;
} tc_request;

/* `--resume` with no specs and no selection takes them from the run. */
bool tc_request_parse(tc_request *request, const tc_args *args, tc_purpose purpose, tc_error *err);

/* These print their errors and return an exit status. Free the selection's cases whatever it is. */
int tc_request_load(const tc_request *request, tc_specs **specs);
int tc_request_select(const tc_request *request, const tc_specs *specs, tc_selection *selection);

/* A run folder's own path, if `path` is a link that a later run may move. NULL gives NULL. */
const char *tc_run_path(const char *path, tc_arena *arena);

/* These append words to a shell command that will be run later, so links to runs are resolved. */
void tc_put_operands(tc_text *command, const tc_args *args);
void tc_put_option(tc_text *command, tc_parsed_option option, tc_arena *arena);

/* Seconds, or numbers with the units d, h, m, s and ms: "90", "1.5h", "7h30m". */
bool tc_duration_parse(const char *text, double *seconds);

#endif

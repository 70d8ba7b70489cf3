/* Turns a command line into the options of a batch, checked and with their defaults filled in. */
#ifndef TC_RUN_REQUEST_H
#define TC_RUN_REQUEST_H

#include "engine/batch/nonce.h"
#include "tools/cli/command.h"

/* -k, --nightly, --set, --shard, --failed-in */
extern const tc_option tc_selection_options[];
/* -j, --out, --golden, --no-golden, --strict, --resume, --timeout, --trace-level, --stop-after,
 * --max-failures, --label, --keep, --run-nonce */
extern const tc_option tc_execution_options[];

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
#define TC_OPTION_STRICT                                                               \
    {                                                                                  \
        "--strict", NULL, "fail a case for a hazard, which is otherwise a note", false \
    }
#define TC_OPTION_TIMEOUT                                                                       \
    {                                                                                           \
        "--timeout", "SECONDS", "the limit for one case, compiling apart (default: 600)", false \
    }
#define TC_OPTION_TRACE_LEVEL                                                                    \
    {                                                                                            \
        "--trace-level", "LEVEL", "normal, or full to keep large tensors and every instruction", \
            false                                                                                \
    }
#define TC_OPTION_RUN_NONCE                                                                   \
    {                                                                                         \
        TC_NONCE_OPTION, "NUMBER", "what `nonce: random` stands for (default: a new number)", \
            false                                                                             \
    }

/* The options live in the arguments' arena. `--resume` with no specs and no selection takes them
 * from the run. */
bool tc_request_parse(tc_batch_options *options, const tc_args *args, tc_purpose purpose,
                      tc_error *err);

/* Sends the run where `try` does by default: to a time-named folder, of which a few are kept. */
void tc_request_use_try_folder(tc_batch_options *options);

#endif

/* Runs cases in long-lived worker processes, each with a judge and a trace lane of its own. A
 * crash, a kill or a hang costs only the case that was running. No worker outlives the caller. */
#ifndef TC_BATCH_POOL_H
#define TC_BATCH_POOL_H

#include "engine/batch/ordinals.h"
#include "engine/judge/judge.h"
#include "engine/spec/specs.h"

typedef struct {
    const tc_specs *specs;
    const tc_ordinals *cases;
    const char *folder;
    uint32_t n_workers;
    tc_judge_options judge;
    /* Called in the workers. NULL: the golden judge is off. */
    bool (*find_golden)(void *golden, const tc_case *c, tc_case_hashes *line, bool *is_found,
                        tc_error *err);
    void *golden;

    double timeout_seconds;
    double stop_after_seconds; /* 0: never */
    uint64_t max_failures;     /* 0: any number */

    /* Called many times a second. */
    void (*progress)(void *context, uint64_t n_judged, uint64_t n_failed, double seconds);
    void *progress_context;
} tc_pool_job;

typedef enum {
    TC_POOL_COMPLETE, /* every case is committed */
    TC_POOL_INTERRUPTED,
    TC_POOL_OUT_OF_TIME,
    TC_POOL_TOO_MANY_FAILURES,
    TC_POOL_ERROR, /* with `err` */
} tc_pool_end;

tc_pool_end tc_pool_run(const tc_pool_job *job, tc_error *err);

#endif

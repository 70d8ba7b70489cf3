/* A job is the work that a pool is to do. Its runners are forked, so each sees all of it. */
#ifndef TC_BATCH_JOB_H
#define TC_BATCH_JOB_H

#include "engine/batch/interrupt.h"
#include "engine/batch/ordinals.h"
#include "engine/judge/judge.h"
#include "engine/spec/specs.h"

typedef struct {
    const tc_specs *specs;
    const tc_ordinals *cases;
    const char *folder;
    uint32_t n_runners, nonce;
    bool is_strict;
    tc_judge_options judge;
    /* Called in the runners. NULL: the golden judge is off. */
    tc_golden_finder find_golden;
    void (*prefetch_golden)(void *golden, const tc_case *c); /* may be NULL */
    void *golden;

    double timeout_seconds;
    tc_deadline deadline;
    uint64_t max_failures; /* 0: any number */

    /* Called many times a second. */
    void (*progress)(void *context, uint64_t n_judged, uint64_t n_failed, double seconds);
    void *progress_context;
    bool keeps_order; /* no case starts before an earlier one of `cases` */
} tc_pool_job;

#endif

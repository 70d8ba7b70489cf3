/* Runs cases in long-lived processes called runners, each with a judge and a trace lane of its own.
 * A crash, a kill or a hang costs only the case that was running. No runner outlives the caller. */
#ifndef TC_BATCH_POOL_H
#define TC_BATCH_POOL_H

#include "engine/batch/job.h"

typedef enum {
    TC_POOL_COMPLETE, /* every case is committed */
    TC_POOL_INTERRUPTED,
    TC_POOL_OUT_OF_TIME,
    TC_POOL_TOO_MANY_FAILURES,
    TC_POOL_ERROR, /* with `err` */
} tc_pool_end;

tc_pool_end tc_pool_run(const tc_pool_job *job, tc_error *err);

#endif

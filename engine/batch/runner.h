/* A runner is one process of a pool. It judges one case after another until none is left. */
#ifndef TC_BATCH_RUNNER_H
#define TC_BATCH_RUNNER_H

#include "engine/batch/board.h"
#include "engine/batch/job.h"

/* Finishes what the seat's last runner left, then claims, judges and traces cases. */
tc_departure tc_runner_run(const tc_pool_job *job, tc_board *board, tc_seat *seat);

#endif

/* The life of one worker process. */
#ifndef TC_BATCH_WORKER_H
#define TC_BATCH_WORKER_H

#include "engine/batch/board.h"
#include "engine/batch/pool.h"

/* Finishes what the seat's last worker left, then claims, judges and traces cases. */
tc_departure tc_worker_run(const tc_pool_job *job, tc_board *board, tc_seat *seat);

#endif

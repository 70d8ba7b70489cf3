/* Starts and ends contexts. A context's registers last from one start to the next. */
#ifndef TC_ISA_CORE_LIFE_H
#define TC_ISA_CORE_LIFE_H

#include "engine/isa/core/tile_run.h"

/* What a worker is given. `supervisor` is NULL if the vertex has none. */
typedef struct {
    uint32_t place, vertex_base;
    uint64_t cycle; /* at which a round of the six slots begins */
    const tc_core *supervisor;
} tc_worker_start;

void tc_life_start_worker(tc_tile_run *tile, uint32_t worker, tc_worker_start how);
void tc_life_start_supervisor(tc_tile_run *tile, uint32_t place);
/* After an exchange row, with the registers that it had. Clocks and activities start afresh. */
void tc_life_resume_supervisor(tc_tile_run *tile, uint32_t place);
/* The address that the supervisor finds in $lr. */
uint32_t tc_life_return_address(const tc_tile_run *tile);
/* Judges the supervisor's jump to that address, which ends it. */
void tc_life_return(tc_core *core, const tc_op *op);
/* For a context whose mode has become idle. */
void tc_life_end(tc_core *core);

#endif

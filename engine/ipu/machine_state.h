/* The machine's insides, shared by the files that run its steps. */
#ifndef TC_IPU_MACHINE_STATE_H
#define TC_IPU_MACHINE_STATE_H

#include "engine/ipu/machine.h"
#include "engine/ipu/memory.h"

struct tc_machine {
    tc_memory memory;
    const tc_program *program;
    tc_outcome *outcome;   /* while it runs */
    tc_step_outcome *step; /* likewise */
    bool was_stopped;

    /* The shadow's store sites serve all tiles, so they hold only for the last vertex's tile and
     * library, and only if no vertex ran anywhere else. */
    const tc_vertex *last_vertex;
    bool has_mixed_sites;
};

/* Each runs machine->step's work and sets its cycles. */
void tc_compute_set_run(tc_machine *machine, const tc_step *step);
void tc_copies_run(tc_machine *machine, const tc_step *step);

#endif

/* The machine's insides, which engine/model needs to run its steps. */
#ifndef TC_IPU_MACHINE_STATE_H
#define TC_IPU_MACHINE_STATE_H

#include "engine/ipu/memory.h"
#include "engine/ipu/outcome.h"

struct tc_machine {
    tc_memory memory;
    const tc_program *program;
    tc_outcome *outcome;   /* while it runs */
    tc_step_outcome *step; /* likewise */
    bool was_stopped;
};

static inline size_t tc_machine_step_number(const tc_machine *machine)
{
    return (size_t)(machine->step - machine->outcome->steps);
}

#endif

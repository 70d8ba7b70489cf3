/* Linked code in the form in which the simulator runs it. */
#ifndef TC_ISA_SIMULATOR_DECODE_H
#define TC_ISA_SIMULATOR_DECODE_H

#include "engine/ipu/simulation.h"
#include "engine/isa/core/core.h"
#include "engine/isa/core/stacks.h"
#include "engine/isa/simulator/simulator.h"

/* What a context issues at once: one instruction, or a bundle.
 *
 * Both halves of a bundle read the old registers. The aux half runs first, and if the main half
 * reads its result's registers, that result waits in the TC_HELD ones. */
typedef struct tc_issue_group tc_issue_group;
struct tc_issue_group {
    tc_op first, second; /* `second.execute` may be NULL */
    uint8_t modes;       /* each tc_run_mode in which it may run */
    bool is_simple;      /* one instruction, which writes no more than two registers */
    uint8_t n_held, held_for;
    uint8_t n_writes, writes[TC_GROUP_WRITES_MAX];
    uint32_t place;
    uint32_t cycles, worker_cycles; /* the context's own, and the tile's if a worker runs it */
    const tc_issue_group *next;
    const char *text, *calls; /* as a profile has them */
};

struct tc_decoded {
    const tc_linked *linked;
    /* For each place, and one more for the end of the code. */
    const tc_issue_group *groups;
    tc_stacks stacks;
};

/* Why a group cannot run in a mode; it follows "worker 3 at k.S:12". */
tc_phrase tc_decode_explain(const tc_decoded *decoded, uint32_t place, tc_run_mode mode);

#endif

/* Turns what the recorder has counted of simulated code into hits of its source. */
#ifndef TC_ISA_SIMULATOR_PROBES_H
#define TC_ISA_SIMULATOR_PROBES_H

#include "engine/coverage/coverage.h"
#include "engine/isa/simulator/recorder.h"

/* Asks for the points of some instructions, of which it reads only the form, the first operand, the
 * text, the place, the action and the start of a bundle. Failure shows in the coverage's arena. */
const tc_probes *tc_probes_new(const tc_linked_instruction *instructions, size_t n_instructions,
                               tc_coverage *coverage, tc_arena *arena);
/* After a vertex has run. */
void tc_probes_collect(const tc_probes *probes, const tc_recorder *recorder);

#endif

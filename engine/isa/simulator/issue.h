/* Runs a tile's contexts, and keeps their clocks.
 *
 * No worker's timing depends on another's, and the checker reports any two accesses whose order
 * could matter. So the workers take turns of many instructions, each on its own clock, unless the
 * program runs in lockstep. Those that the supervisor starts run to their ends before its next
 * instruction. */
#ifndef TC_ISA_SIMULATOR_ISSUE_H
#define TC_ISA_SIMULATOR_ISSUE_H

#include "engine/isa/core/tile_run.h"
#include "engine/isa/simulator/recorder.h"

/* Until every context has ended, or the vertex is stopped. */
void tc_issue_all(tc_tile_run *tile, tc_recorder *recorder);

#endif

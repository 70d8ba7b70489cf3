/* The stages of a vertex's run. Tests use them to set and to look at registers. */
#ifndef TC_ISA_SIMULATOR_VERTEX_RUN_H
#define TC_ISA_SIMULATOR_VERTEX_RUN_H

#include "engine/isa/simulator/issue.h"

/* Loads constants, stacks and state, and starts the entry's contexts. NULL: out of memory. */
tc_tile_run *tc_vertex_run_start(const tc_turn *turn, tc_recorder *recorder);
/* After tc_issue_all. */
void tc_vertex_run_finish(tc_tile_run *tile, const tc_recorder *recorder, tc_turn_result *result);

#endif

/* Hooks see where a kernel loads and stores, but neither its local variables, nor where its
 * pointers came from, nor the values that it moves. So once a user's kernel has run and been
 * checked, it is replayed on copies of the same bytes (views.h), in further builds of its source.
 * In those, each local and static array has red zones (redzones.h), and each local variable starts
 * with a fill that differs from build to build. An output that differs from the checked run's
 * depends on a variable that was never set.
 *
 * If the kernel merged into words, one more replay inverts the bytes that it had to put back. For
 * coverage, a last one runs a build that counts the arcs of its flow graphs. */
#ifndef TC_HOST_REPLAY_H
#define TC_HOST_REPLAY_H

#include "engine/model/executor.h"

/* For the vertex that running.h describes. `result` says how its checked run ended. Running out of
 * memory shows in `scratch`. */
void tc_replay_vertex(const tc_turn *turn, tc_arena *scratch, tc_turn_result *result);

#endif

/* Turns the counters of a compiled function into hits. The compiler counts only some arcs of the
 * flow graph; the others follow, since what enters a block also leaves it. */
#ifndef TC_COVERAGE_FLOW_H
#define TC_COVERAGE_FLOW_H

#include "engine/coverage/coverage.h"
#include "engine/coverage/notes.h"

typedef struct tc_flow tc_flow;

/* The functions of one library. Set `coverage`, and zero the rest. */
typedef struct {
    tc_coverage *coverage;
    tc_flow *first;
} tc_flows;

/* Keeps nothing of `function` but what it needs, in the coverage's arena. False if the counters do
 * not settle every arc, or if an arena fails. */
bool tc_flows_add(tc_flows *flows, const tc_noted_function *function, uint64_t *counters,
                  tc_arena *scratch);
/* Zeroes the counters. If every call has returned, `are_whole` makes hits of them first. */
void tc_flows_collect(const tc_flows *flows, bool are_whole);

#endif

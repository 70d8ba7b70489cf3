/* A lone test is one case of the specs, written as a test of its own. It holds the suite's defaults
 * and the values of --set, and each of its axes has one value. Edited, it gives new cases. */
#ifndef TC_SPEC_LONE_H
#define TC_SPEC_LONE_H

#include "engine/spec/specs.h"
#include "engine/spec/test.h"

typedef struct {
    const tc_test *origin;
    uint64_t ordinal; /* of the case that it came from */
    const tc_node *node;
} tc_lone_test;

/* The ordinal must be that of a case. Failure shows in the arena. */
tc_lone_test tc_lone_from_case(const tc_specs *specs, uint64_t ordinal, tc_arena *arena);
/* Drops the variables that the test no longer uses, which would be errors. */
tc_lone_test tc_lone_tidy(tc_lone_test test, tc_arena *arena);
/* False, with the reason, if it gives no case or one that its origin's `exclude` drops. */
bool tc_lone_expand(tc_lone_test test, tc_arena *arena, tc_case *c, tc_error *err);

#endif

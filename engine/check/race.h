/* The rule on races: within a compute set, no context may touch a byte that another stores to, and
 * no two may store to one word. A context of another vertex counts as another. */
#ifndef TC_CHECK_RACE_H
#define TC_CHECK_RACE_H

#include "engine/check/context.h"

/* Reports the first race of an access, before it is marked. `range` is its bytes. */
void tc_race_check(const tc_context *context, const tc_access *access, tc_interval range);

#endif

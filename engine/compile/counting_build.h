/* One more build of a user's C or C++, in which the compiler counts the arcs of each function's
 * flow graph, as it does for gcov. Neither gcov nor its run-time library takes part. */
#ifndef TC_COMPILE_COUNTING_BUILD_H
#define TC_COMPILE_COUNTING_BUILD_H

#include "engine/compile/recipe.h"
#include "engine/coverage/flow.h"

/* Makes the library, unless the cache has it. `checked` is the path of the recipe's checked build.
 * Returns its path, or NULL on error. */
const char *tc_counting_build_make(const tc_recipe *recipe, const char *checked, tc_arena *arena,
                                   tc_error *err);
/* Adds the functions of that library, once it is open. */
bool tc_counting_build_list(const tc_recipe *recipe, const char *path, void *handle,
                            tc_flows *flows, tc_arena *arena, tc_error *err);

#endif

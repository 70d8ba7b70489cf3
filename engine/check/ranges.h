/* Turns the shadow's marks into each context's strided ranges. They describe sets of bytes, so two
 * kernels that touch the same bytes in different orders have the same ranges. */
#ifndef TC_CHECK_RANGES_H
#define TC_CHECK_RANGES_H

#include "engine/check/shadow.h"
#include "engine/check/window.h"
#include "engine/ipu/outcome.h"

/* Adds the ranges within a window's reach to the step. Returns whether anything stored there. */
bool tc_ranges_collect(const tc_shadow *shadow, const tc_window *window, tc_arena *arena,
                       tc_step_outcome *step);
/* The same, for a window that has had one whole access and has no marks. */
void tc_ranges_add_whole(const tc_window *window, tc_arena *arena, tc_step_outcome *step);

#endif

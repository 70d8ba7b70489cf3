/* Placement for a program that has assembly. It is as unfavourable as the declarations allow, so
 * that a kernel which needs an `apart` or `interleaved` that it was not given fails. */
#ifndef TC_IPU_CROWDING_H
#define TC_IPU_CROWDING_H

#include "engine/ipu/program.h"

/* Places the blocks of each tile at or above `first_free[tile]`, and notes what spills. A tile
 * that has a block at a fixed address, or whose blocks do not fit like this, is left as it is.
 * Running out of memory shows in the arena. */
void tc_crowding_place(tc_program *program, const uint32_t *first_free);

#endif

/* Gives every block of a program its address. A simulated kernel's code, constants, stacks and
 * state come first in its tile. */
#ifndef TC_IPU_PLACEMENT_H
#define TC_IPU_PLACEMENT_H

#include "engine/ipu/program.h"

/* *max_tile_bytes is the fullest tile's data, guards apart. False if the blocks do not fit, which
 * is then an `out-of-memory` finding, or if the arena failed. */
bool tc_placement_assign(tc_program *program, uint64_t *max_tile_bytes);

#endif

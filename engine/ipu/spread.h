/* Tensors that span tiles, and the exchange steps that move them. As in program.h, these accept
 * the NULL of an earlier failure. */
#ifndef TC_IPU_SPREAD_H
#define TC_IPU_SPREAD_H

#include "engine/ipu/mapping.h"
#include "engine/ipu/program.h"

/* Adds a tensor of the mapping's shape whose block i is part i, aligned to a word or an element.
 * A shape that `tensor` has already is kept; it must list the same elements in the same order. */
tc_tensor *tc_spread_add_tensor(tc_program *program, tc_tensor tensor, const tc_mapping *mapping);

/* Adds a sync, and returns the exchange step that follows it. */
tc_step *tc_spread_add_exchange(tc_program *program, const char *name);

/* Sends a tensor of one block to `n_copies` tiles from `first_tile` on, wrapping round the device.
 * Returns where each finds it; its own tile gets no copy. NULL: out of memory. */
const tc_span *tc_spread_broadcast(tc_program *program, tc_step *exchange, tc_tensor *source,
                                   uint32_t first_tile, uint32_t n_copies);

/* Makes `exchange` copy a tensor to another of its type and size, whatever their mappings. Both
 * come from tc_spread_add_tensor, and all of `from` must have been written. */
void tc_spread_rearrange(tc_program *program, tc_step *exchange, const tc_tensor *from,
                         const tc_tensor *to);

#endif

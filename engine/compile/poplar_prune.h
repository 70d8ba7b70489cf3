/* Reduces C++ that was preprocessed for the device to what decides one class's layout.
 *
 * Code under __IPU__ has built-ins and inline assembly, which no host compiler takes. But a layout
 * depends only on data members, and on the types and constants that they name. So every other
 * declaration is left out, and so is the body of each function that cannot give a constant. Types
 * whose width differs on the device are replaced by those of <tilecheck/device_types.hpp>. */
#ifndef TC_COMPILE_POPLAR_PRUNE_H
#define TC_COMPILE_POPLAR_PRUNE_H

#include "engine/support/arena.h"

/* Lines keep their numbers. NULL: out of memory. */
const char *tc_poplar_prune(const char *preprocessed, const char *class_name, tc_arena *arena);
/* A class's name with the same types replaced. NULL: out of memory. */
const char *tc_poplar_prune_name(const char *class_name, tc_arena *arena);
/* Only aligns each member that is a VectorList, as pruning does. NULL: out of memory. */
const char *tc_poplar_align_lists(const char *preprocessed, tc_arena *arena);

#endif

/* gcc's instrumentation passes over a struct that a call takes from, or returns to, memory behind a
 * pointer. Its listing of the optimised code shows such calls. */
#ifndef TC_COMPILE_HIDDEN_COPY_H
#define TC_COMPILE_HIDDEN_COPY_H

#include "engine/support/error.h"

#define TC_LISTING_FLAG "-fdump-tree-optimized-lineno="

/* Fails, with the source line, if the listing at `path` has such a call. */
bool tc_hidden_copy_refuse(const char *path, tc_loc at, tc_error *err);

#endif

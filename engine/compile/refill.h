/* Chooses the builds in which a kernel is replayed, by what its unset local variables can hold. */
#ifndef TC_COMPILE_REFILL_H
#define TC_COMPILE_REFILL_H

#include "engine/support/error.h"

/* If the two libraries are the same, no fill is ever used, and `zero` is removed. Otherwise:
 * gcc's pattern is a very negative number, so a maximum that starts unset is right under both
 * fills. `refilled` is then written, if it can be: `pattern` with a very positive fill. */
bool tc_refill(const char *pattern, const char *zero, const char *refilled, tc_error *err);

#endif

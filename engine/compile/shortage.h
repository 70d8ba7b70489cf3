/* Tells a tool that ran out of disk or memory from one that refused its input. */
#ifndef TC_COMPILE_SHORTAGE_H
#define TC_COMPILE_SHORTAGE_H

#include "engine/compile/cache.h"

/* Takes what a failed tool printed, and its status. If the machine is at fault, this replaces the
 * error with a system error that says so. */
void tc_shortage_blame(const tc_cache *cache, const char *printed, int status, const char *source,
                       tc_error *err);

#endif

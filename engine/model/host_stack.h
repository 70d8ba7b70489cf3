/* The host's stack grows as it is used. Under `ulimit -v` that can fail, with a SIGSEGV that would
 * be taken for a crash of the running kernel. */
#ifndef TC_MODEL_HOST_STACK_H
#define TC_MODEL_HOST_STACK_H

#include "engine/support/common.h"

/* Under a limit, grows the stack now, to several times a tile's memory. False: out of memory. */
bool tc_host_stack_reserve(void);

#endif

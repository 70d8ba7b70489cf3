/* The library's functions that only stop the kernel. */
#ifndef TC_ISA_LOWERING_FAILURES_H
#define TC_ISA_LOWERING_FAILURES_H

#include "engine/support/common.h"

/* `patterns` are the shell's extended ones, parted by '|'. */
bool tc_low_matches(const char *patterns, const char *name);
/* For such a function, the text of its TC_DO_FAIL; otherwise NULL. */
const char *tc_low_find_failure(const char *name);

#endif

/* The flags that instrument kernels are compiler internals. A compiler under which they do nothing
 * would pass every kernel unchecked, so each has to prove itself first. */
#ifndef TC_COMPILE_PROBE_H
#define TC_COMPILE_PROBE_H

#include "engine/compile/toolchain.h"

bool tc_probe_toolchain(const tc_cache *cache, const tc_toolchain *toolchain, tc_language language,
                        tc_loc at, tc_error *err);

#endif

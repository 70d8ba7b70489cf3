/* The running worker's floating-point flags, and the traps that they raise. They come from the
 * model's conversions, and from the host's arithmetic in the kernel. */
#ifndef TC_HOST_FP_TRAPS_H
#define TC_HOST_FP_TRAPS_H

#include "engine/numeric/convert.h"

void tc_fp_start_worker(void);
/* Takes over what the host has raised since the last poll. `site` is the access that comes next,
 * or NULL at the worker's end. */
void tc_fp_poll_host(const void *site, bool is_store);
void tc_fp_raise_converting(uint32_t flags, const void *src, uint32_t n_elems, tc_conversion how,
                            const void *site);

#endif

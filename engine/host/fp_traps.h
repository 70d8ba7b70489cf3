/* The running worker's floating-point flags, and the traps that they raise. They come from the
 * model's conversions, and from the host's arithmetic in the kernel. */
#ifndef TC_HOST_FP_TRAPS_H
#define TC_HOST_FP_TRAPS_H

#include "engine/check/site.h"
#include "engine/numeric/convert.h"

void tc_fp_start_worker(void);
/* Returns all the flags that the worker has raised. */
uint32_t tc_fp_end_worker(void);
/* Takes over what the host has raised since the last poll. `site` is the access that comes next. */
void tc_fp_poll_host(tc_site site, bool is_store);
void tc_fp_raise_converting(uint32_t flags, const void *src, uint32_t n_elems, tc_conversion how,
                            tc_site site);

#endif

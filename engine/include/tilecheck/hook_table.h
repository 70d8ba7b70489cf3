/* How a user's compiled kernel reaches the access checker. `site` is the return address in the
 * kernel, from which findings get their file and line. Hooks run before the access. */
#ifndef TILECHECK_HOOK_TABLE_H
#define TILECHECK_HOOK_TABLE_H

#include <stddef.h>
#include <tilecheck/types.h>

typedef void (*tc_access_hook)(const void *address, const void *site);
typedef void (*tc_range_hook)(const void *address, size_t size_bytes, const void *site);

typedef struct {
    tc_access_hook load[5], store[5];      /* 1, 2, 4, 8 and 16 bytes, naturally aligned */
    tc_range_hook load_range, store_range; /* any size and alignment */
    void (*convert)(void *dst, const void *src, uint32_t n_elems, tc_conversion how,
                    const void *site);
    uint64_t (*convert_value)(uint64_t bits, tc_conversion how, const void *site);
    /* As convert_value, with NaN on overflow set by the caller rather than by the case. */
    uint64_t (*convert_value_nanoo)(uint64_t bits, tc_conversion how, int nanoo, const void *site);
    void (*fail)(const char *why, const void *site); /* does not return */
} tc_hook_table;

#endif

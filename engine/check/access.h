/* The access checker's rules: what a running kernel may load and store. */
#ifndef TC_CHECK_ACCESS_H
#define TC_CHECK_ACCESS_H

#include "engine/ipu/running.h"

/* Judges any access and marks it in the shadow. It returns unless the access is wild. */
void tc_access_check(const void *pointer, size_t size_bytes, uint32_t align, bool is_store,
                     const void *site);

/* When a worker ends: a word that it loaded to merge, but never stored, was a plain bad load. */
void tc_access_settle_merges(size_t first_merge);

/* The running vertex's window that holds an address, or else the nearest; NULL if it has none. */
tc_window *tc_access_nearest_window(int64_t address);

#endif

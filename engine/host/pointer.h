/* The slow path of the hooks: decides what memory a kernel's pointer leads to, and who judges it.
 */
#ifndef TC_HOST_POINTER_H
#define TC_HOST_POINTER_H

#include "engine/support/common.h"

/* Checks any access by the running worker; `caller` is the return address into its kernel. It
 * returns unless the access is wild. Outside a run it checks nothing. */
void tc_pointer_check(const void *pointer, size_t size_bytes, uint32_t align, bool is_store,
                      const void *caller);

#endif

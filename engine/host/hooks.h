/* What kernels call while they run. A kernel's instrumentation is renamed to these functions
 * (gcc.syms, clang.syms), whether it is built in or a user's. Outside a run they check nothing. */
#ifndef TC_HOST_HOOKS_H
#define TC_HOST_HOOKS_H

#include <stddef.h>

/* Each runs before its access, and takes its return address as the access's site. */
void tc_load1(const void *pointer);
void tc_load2(const void *pointer);
void tc_load4(const void *pointer);
void tc_load8(const void *pointer);
void tc_load16(const void *pointer);
void tc_store1(const void *pointer);
void tc_store2(const void *pointer);
void tc_store4(const void *pointer);
void tc_store8(const void *pointer);
void tc_store16(const void *pointer);
void tc_load_range(const void *pointer, size_t size);
void tc_store_range(const void *pointer, size_t size);
void tc_ignore(void);

void *tc_memcpy(void *dst, const void *src, size_t size);
void *tc_memmove(void *dst, const void *src, size_t size);
void *tc_memset(void *dst, int byte, size_t size);

#endif

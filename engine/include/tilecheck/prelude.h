/* Included before every user's source. It replaces the built-ins that would hide a fault. */
#ifndef TILECHECK_PRELUDE_H
#define TILECHECK_PRELUDE_H

#ifdef __cplusplus
#include <stdint.h> /* in the vendor's C++ library, even <array> brings it in */

extern "C" {
#endif
void *tc_memcpy(void *dst, const void *src, __SIZE_TYPE__ size);
void *tc_memmove(void *dst, const void *src, __SIZE_TYPE__ size);
void *tc_memset(void *dst, int byte, __SIZE_TYPE__ size);
__attribute__((noreturn)) void tc_kernel_fail(const char *why);
#ifdef __cplusplus
}
#endif

/* gcc expands these without instrumenting them. */
#ifndef TC_IPU_PATH
#define __builtin_memcpy tc_memcpy
#define __builtin_memmove tc_memmove
#define __builtin_memset tc_memset
#endif

/* The device's compiler believes these, and makes wrong code if they are false. */
#ifndef __builtin_assume
#define __builtin_assume(...) \
    ((__VA_ARGS__) ? (void)0 : tc_kernel_fail("__builtin_assume(" #__VA_ARGS__ ") is false"))
#endif
#define __builtin_unreachable() tc_kernel_fail("it reached __builtin_unreachable()")

#endif

/* Included before every user's source. gcc expands these built-ins without instrumenting them. */
#ifndef TILECHECK_PRELUDE_H
#define TILECHECK_PRELUDE_H

#ifdef __cplusplus
extern "C" {
#endif
void *tc_memcpy(void *dst, const void *src, __SIZE_TYPE__ size);
void *tc_memset(void *dst, int byte, __SIZE_TYPE__ size);
#ifdef __cplusplus
}
#endif

#define __builtin_memcpy tc_memcpy
#define __builtin_memmove tc_memcpy
#define __builtin_memset tc_memset

#endif

/* Every layer uses these macros and small functions. */
#ifndef TC_SUPPORT_COMMON_H
#define TC_SUPPORT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if !defined __linux__ || !defined __GLIBC__
#error \
    "tilecheck needs Linux with the GNU C library; musl and others are not supported. See docs/install.md"
#elif !__GLIBC_PREREQ(2, 28)
#error "tilecheck needs release 2.28 or later of the GNU C library. See docs/install.md"
#elif !(defined __x86_64__ || defined __aarch64__) || !defined __LP64__
#error "tilecheck needs a 64-bit x86 or Arm processor. See docs/install.md"
#endif

#define TC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TC_MAX(a, b) ((a) > (b) ? (a) : (b))
/* Keeps the paths that call it out of the way of those that a passing case takes. */
#define TC_COLD __attribute__((cold))
#define TC_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

#define TC_VERSION "1.10.0"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "kernels read little-endian tile memory through host pointers");

static inline uint64_t tc_ceil_div(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t tc_round_up(uint64_t value, uint64_t multiple)
{
    return tc_ceil_div(value, multiple) * multiple;
}

/* memcpy, for sizes that are mostly those of a word or a name. A call would take longer. */
static inline void tc_copy_short(void *to, const void *from, size_t size_bytes)
{
    char *const dst = to;
    const char *const src = from;
    if (size_bytes > 16 || __builtin_constant_p(size_bytes)) {
        memcpy(dst, src, size_bytes);
    } else if (size_bytes >= 8) {
        memcpy(dst, src, 8);
        memcpy(dst + size_bytes - 8, src + size_bytes - 8, 8);
    } else if (size_bytes >= 4) {
        memcpy(dst, src, 4);
        memcpy(dst + size_bytes - 4, src + size_bytes - 4, 4);
    } else if (size_bytes > 0) {
        dst[0] = src[0];
        dst[size_bytes / 2] = src[size_bytes / 2];
        dst[size_bytes - 1] = src[size_bytes - 1];
    }
}

/* The ending of a counted noun: "%zu case%s". */
static inline const char *tc_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif

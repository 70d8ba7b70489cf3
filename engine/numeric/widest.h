/* Marks a function of plain loops, to be compiled for wider vectors as well and chosen at
 * load time. */
#ifndef TC_NUMERIC_WIDEST_H
#define TC_NUMERIC_WIDEST_H

#include <stdint.h>

#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__)
#define TC_WIDEST_VECTORS
#elif __GNUC__ >= 12
#define TC_WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define TC_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#endif

#endif

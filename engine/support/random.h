/* Draws random numbers with SplitMix64. Golden files depend on this sequence, so it never
 * changes. */
#ifndef TC_SUPPORT_RANDOM_H
#define TC_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; /* the seed */
} tc_random;

static inline uint64_t tc_random_next(tc_random *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* 0 .. bound - 1 */
static inline uint32_t tc_random_below(tc_random *random, uint32_t bound)
{
    return (uint32_t)((tc_random_next(random) >> 32) * bound >> 32);
}

#endif

/* Distributions build xxHash for SSE2 alone. hash.mk has this file compiled for AVX2. */
#define XXH_INLINE_ALL
#include "engine/support/hash_calls.h"

const tc_hash_calls tc_hash_calls_avx2 = TC_HASH_CALLS;

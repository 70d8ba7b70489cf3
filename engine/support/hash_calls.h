/* xxHash's calls, as a table. hash.c fills one from the library, and the files hash_avx*.c fill
 * theirs from the library's header, compiled for wider vectors. All give the same hashes. */
#ifndef TC_SUPPORT_HASH_CALLS_H
#define TC_SUPPORT_HASH_CALLS_H

#include <xxhash.h>

typedef struct {
    XXH3_state_t *(*create)(void);
    XXH_errorcode (*reset)(XXH3_state_t *state);
    XXH_errorcode (*update)(XXH3_state_t *state, const void *bytes, size_t size_bytes);
    XXH128_hash_t (*digest)(const XXH3_state_t *state);
    XXH_errorcode (*free)(XXH3_state_t *state);
    XXH128_hash_t (*hash128)(const void *bytes, size_t size_bytes);
    XXH64_hash_t (*hash64)(const void *bytes, size_t size_bytes, XXH64_hash_t seed);
} tc_hash_calls;

#define TC_HASH_CALLS                                                                   \
    {                                                                                   \
        XXH3_createState, XXH3_128bits_reset, XXH3_128bits_update, XXH3_128bits_digest, \
            XXH3_freeState, XXH3_128bits, XXH3_64bits_withSeed                          \
    }

extern const tc_hash_calls tc_hash_calls_avx2, tc_hash_calls_avx512;

#endif

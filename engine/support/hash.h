/* Hashes bytes with XXH3-128, which catches accidents, not tampering. */
#ifndef TC_SUPPORT_HASH_H
#define TC_SUPPORT_HASH_H

#include "engine/support/common.h"

#include <string.h>

typedef struct {
    uint8_t bytes[16]; /* canonical order, as `xxhsum -H2` prints it */
} tc_hash;

enum { TC_HASH_DIGITS = 32 };

tc_hash tc_hash_bytes(const void *bytes, size_t size_bytes);
uint64_t tc_hash_short(const void *bytes, size_t size_bytes, uint64_t seed); /* XXH3-64 */
uint64_t tc_hash_text(const char *text, uint64_t seed); /* likewise; NULL gives the seed */
void tc_hash_format(tc_hash hash, char digits[TC_HASH_DIGITS + 1]);
/* Reads exactly TC_HASH_DIGITS hex digits of either case. */
bool tc_hash_parse(const char *digits, tc_hash *hash);

static inline bool tc_hash_equal(tc_hash a, tc_hash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

/* Hashes a stream. Numbers go in as 8 little-endian bytes, strings behind their length. */
typedef struct {
    /* xxHash is slow to take a few bytes at a time, and quickest with a whole stream at once. */
    size_t n_pending;
    uint8_t pending[2048];
    bool has_streamed;
    struct XXH3_state_s *stream;
} tc_hasher;

tc_hasher *tc_hasher_new(void); /* NULL: out of memory */
void tc_hasher_reset(tc_hasher *hasher);
/* tc_hasher_bytes, for bytes that are too many to leave pending. */
void tc_hasher_stream(tc_hasher *hasher, const void *bytes, size_t size_bytes);
void tc_hasher_string(tc_hasher *hasher, const char *string);
tc_hash tc_hasher_digest(tc_hasher *hasher); /* the stream may go on afterwards */
void tc_hasher_free(tc_hasher *hasher);

static inline void tc_hasher_bytes(tc_hasher *hasher, const void *bytes, size_t size_bytes)
{
    if (size_bytes > sizeof hasher->pending - hasher->n_pending) {
        tc_hasher_stream(hasher, bytes, size_bytes);
    } else if (size_bytes > 0) {
        tc_copy_short(hasher->pending + hasher->n_pending, bytes, size_bytes);
        hasher->n_pending += size_bytes;
    }
}

static inline void tc_hasher_number(tc_hasher *hasher, uint64_t number)
{
    tc_hasher_bytes(hasher, &number, sizeof number);
}

#endif

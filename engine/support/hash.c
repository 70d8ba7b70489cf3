/* Wraps the xxHash library, and spells hashes in hexadecimal. */
#include "engine/support/hash.h"

#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 values are frozen from xxHash 0.8.0 on");

static tc_hash canonical(XXH128_hash_t value)
{
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, value);
    tc_hash hash;
    memcpy(hash.bytes, digest.digest, sizeof hash.bytes);
    return hash;
}

tc_hash tc_hash_bytes(const void *bytes, size_t size_bytes)
{
    return canonical(XXH3_128bits(bytes, size_bytes));
}

uint64_t tc_hash_short(const void *bytes, size_t size_bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size_bytes, seed);
}

uint64_t tc_hash_text(const char *text, uint64_t seed)
{
    return text ? tc_hash_short(text, strlen(text), seed) : seed;
}

void tc_hash_format(tc_hash hash, char digits[TC_HASH_DIGITS + 1])
{
    static const char hex[] = "0123456789abcdef";
    for (size_t i = 0; i < sizeof hash.bytes; i++) {
        digits[2 * i] = hex[hash.bytes[i] >> 4];
        digits[2 * i + 1] = hex[hash.bytes[i] & 15];
    }
    digits[TC_HASH_DIGITS] = '\0';
}

bool tc_hash_parse(const char *digits, tc_hash *hash)
{
    /* Each digit's value plus one. Random digits would defeat the branch predictor. */
    static const uint8_t values[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
    };
    for (size_t i = 0; i < sizeof hash->bytes; i++) {
        const uint8_t high = values[(uint8_t)digits[2 * i]];
        const uint8_t low = high ? values[(uint8_t)digits[2 * i + 1]] : 0;
        if (!low)
            return false;
        hash->bytes[i] = (uint8_t)((high - 1) << 4 | (low - 1));
    }
    return true;
}

tc_hasher *tc_hasher_new(void)
{
    tc_hasher *hasher = XXH3_createState();
    if (hasher)
        tc_hasher_reset(hasher);
    return hasher;
}

void tc_hasher_reset(tc_hasher *hasher)
{
    XXH3_128bits_reset(hasher);
}

void tc_hasher_bytes(tc_hasher *hasher, const void *bytes, size_t size_bytes)
{
    if (size_bytes)
        XXH3_128bits_update(hasher, bytes, size_bytes);
}

void tc_hasher_number(tc_hasher *hasher, uint64_t number)
{
    tc_hasher_bytes(hasher, &number, sizeof number);
}

void tc_hasher_string(tc_hasher *hasher, const char *string)
{
    const size_t length = strlen(string);
    tc_hasher_number(hasher, length);
    tc_hasher_bytes(hasher, string, length);
}

tc_hash tc_hasher_digest(const tc_hasher *hasher)
{
    return canonical(XXH3_128bits_digest(hasher));
}

void tc_hasher_free(tc_hasher *hasher)
{
    XXH3_freeState(hasher);
}

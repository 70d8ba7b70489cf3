/* Wraps the xxHash library, and spells hashes in hexadecimal. */
#include "engine/support/hash.h"

#include "engine/support/hash_calls.h"

#include <stdlib.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 values are frozen from xxHash 0.8.0 on");

static const tc_hash_calls *calls(void)
{
    static const tc_hash_calls library = TC_HASH_CALLS;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return &tc_hash_calls_avx512;
    if (__builtin_cpu_supports("avx2"))
        return &tc_hash_calls_avx2;
#endif
    return &library;
}

static tc_hash canonical(XXH128_hash_t value)
{
    const uint64_t big_endian[] = {__builtin_bswap64(value.high64), __builtin_bswap64(value.low64)};
    tc_hash hash;
    memcpy(hash.bytes, big_endian, sizeof hash.bytes);
    return hash;
}

tc_hash tc_hash_bytes(const void *bytes, size_t size_bytes)
{
    return canonical(calls()->hash128(bytes, size_bytes));
}

uint64_t tc_hash_short(const void *bytes, size_t size_bytes, uint64_t seed)
{
    return calls()->hash64(bytes, size_bytes, seed);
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

/* Its loops have no branches, so that compilers vectorise them. */
bool tc_hash_parse(const char *digits, tc_hash *hash)
{
    uint8_t values[TC_HASH_DIGITS], is_bad = 0;
    if (strnlen(digits, TC_HASH_DIGITS) < TC_HASH_DIGITS)
        return false;
    for (size_t i = 0; i < TC_HASH_DIGITS; i++) {
        const uint8_t decimal = (uint8_t)(digits[i] - '0'),
                      letter = (uint8_t)((digits[i] | 0x20) - 'a');
        is_bad |= (uint8_t)((decimal > 9) & (letter > 5));
        values[i] = decimal <= 9 ? decimal : (uint8_t)(letter + 10);
    }
    for (size_t i = 0; i < sizeof hash->bytes; i++)
        hash->bytes[i] = (uint8_t)(values[2 * i] << 4 | values[2 * i + 1]);
    return !is_bad;
}

tc_hasher *tc_hasher_new(void)
{
    tc_hasher *hasher = calloc(1, sizeof *hasher);
    if (hasher && (hasher->stream = calls()->create()))
        return hasher;
    free(hasher);
    return NULL;
}

void tc_hasher_reset(tc_hasher *hasher)
{
    hasher->n_pending = 0;
    hasher->has_streamed = false;
}

void tc_hasher_stream(tc_hasher *hasher, const void *bytes, size_t size_bytes)
{
    if (!hasher->has_streamed)
        calls()->reset(hasher->stream);
    calls()->update(hasher->stream, hasher->pending, hasher->n_pending);
    calls()->update(hasher->stream, bytes, size_bytes);
    hasher->n_pending = 0;
    hasher->has_streamed = true;
}

void tc_hasher_string(tc_hasher *hasher, const char *string)
{
    const size_t length = strlen(string);
    tc_hasher_number(hasher, length);
    tc_hasher_bytes(hasher, string, length);
}

tc_hash tc_hasher_digest(tc_hasher *hasher)
{
    if (!hasher->has_streamed)
        return tc_hash_bytes(hasher->pending, hasher->n_pending);
    tc_hasher_stream(hasher, "", 0);
    return canonical(calls()->digest(hasher->stream));
}

void tc_hasher_free(tc_hasher *hasher)
{
    if (hasher)
        calls()->free(hasher->stream);
    free(hasher);
}

/* Writes and reads the numbers, strings and bytes that traces are made of. Failure is sticky in
 * both directions, so a whole record needs one check at its end. */
#ifndef TC_TRACE_WIRE_H
#define TC_TRACE_WIRE_H

#include "engine/support/text.h"

#include <string.h>

enum { TC_WIRE_NUMBER_BYTES = 10 };

static inline void tc_wire_put_bytes(tc_text *out, const void *bytes, size_t size_bytes)
{
    if (size_bytes > 0)
        tc_text_append(out, bytes, size_bytes);
}

/* Spells a number in unsigned LEB128, and returns how many bytes that took. */
static inline size_t tc_wire_spell(uint8_t *digits, uint64_t number)
{
    size_t n = 0;
    for (; __builtin_expect(number >= 0x80, 0); number >>= 7)
        digits[n++] = (uint8_t)(number | 0x80);
    digits[n++] = (uint8_t)number;
    return n;
}

/* A record holds hundreds of numbers, so several share one look at the room that is left. */
static inline void tc_wire_put_numbers(tc_text *out, const uint64_t *numbers, size_t n_numbers)
{
    const size_t most = n_numbers * TC_WIRE_NUMBER_BYTES;
    if (__builtin_expect(!out->bytes || out->capacity - out->length <= most, 0) &&
        !tc_text_grow(out, most))
        return;
    uint8_t *const start = (uint8_t *)out->bytes, *end = start + out->length;
#pragma GCC unroll 10
    for (size_t i = 0; i < n_numbers; i++)
        end += tc_wire_spell(end, numbers[i]);
    *end = 0;
    out->length = (size_t)(end - start);
}

/* Puts each of its arguments after `out` as a number. */
#define TC_WIRE_PUT(out, ...)                                   \
    tc_wire_put_numbers((out), (const uint64_t[]){__VA_ARGS__}, \
                        sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline void tc_wire_put(tc_text *out, uint64_t number)
{
    tc_wire_put_numbers(out, &number, 1);
}

/* 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline uint64_t tc_wire_zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

static inline void tc_wire_put_signed(tc_text *out, int64_t number)
{
    tc_wire_put(out, tc_wire_zigzag(number));
}

static inline void tc_wire_put_string(tc_text *out, const char *string)
{
    if (!string)
        string = "";
    tc_text_append(out, string, strlen(string) + 1);
}

/* Once it has failed, every read gives 0, "" or NULL. */
typedef struct {
    const uint8_t *next, *end;
    bool failed;
    /* If it failed on what a newer tilecheck may have written, such as "section" 9; else NULL. */
    const char *unknown;
    uint64_t unknown_number;
} tc_wire;

static inline tc_wire tc_wire_over(const void *bytes, size_t size_bytes)
{
    return (tc_wire){.next = bytes, .end = (const uint8_t *)bytes + size_bytes};
}

static inline size_t tc_wire_left(const tc_wire *in)
{
    return (size_t)(in->end - in->next);
}

static inline uint64_t tc_wire_fail(tc_wire *in)
{
    in->failed = true;
    in->next = in->end;
    return 0;
}

static inline uint64_t tc_wire_fail_unknown(tc_wire *in, const char *what, uint64_t number)
{
    if (!in->failed) {
        in->unknown = what;
        in->unknown_number = number;
    }
    return tc_wire_fail(in);
}

static inline uint64_t tc_wire_get(tc_wire *in, uint64_t max)
{
    if (in->next < in->end && *in->next < 0x80 && *in->next <= max) /* most numbers are one byte */
        return *in->next++;
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && in->next < in->end; shift += 7) {
        uint8_t digit = *in->next++;
        number |= (uint64_t)(digit & 0x7f) << shift;
        if (digit < 0x80)
            return number <= max ? number : tc_wire_fail(in);
    }
    return tc_wire_fail(in);
}

static inline uint32_t tc_wire_get32(tc_wire *in)
{
    return (uint32_t)tc_wire_get(in, UINT32_MAX);
}

static inline uint64_t tc_wire_get64(tc_wire *in)
{
    return tc_wire_get(in, UINT64_MAX);
}

static inline int64_t tc_wire_unzigzag(uint64_t number)
{
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

static inline int32_t tc_wire_get_signed32(tc_wire *in)
{
    return (int32_t)tc_wire_unzigzag(tc_wire_get32(in));
}

static inline bool tc_wire_get_bool(tc_wire *in)
{
    return tc_wire_get(in, 1) != 0;
}

/* A value of an enum to which later releases may append. */
static inline uint32_t tc_wire_get_enum(tc_wire *in, const char *what, uint32_t n_known)
{
    const uint64_t number = tc_wire_get64(in);
    return (uint32_t)(number < n_known ? number : tc_wire_fail_unknown(in, what, number));
}

static inline const uint8_t *tc_wire_get_bytes(tc_wire *in, uint64_t size_bytes)
{
    if (in->failed || size_bytes > tc_wire_left(in)) {
        tc_wire_fail(in);
        return NULL;
    }
    in->next += size_bytes;
    return in->next - size_bytes;
}

static inline void tc_wire_copy(tc_wire *in, void *to, size_t size_bytes)
{
    const uint8_t *bytes = tc_wire_get_bytes(in, size_bytes);
    if (bytes)
        memcpy(to, bytes, size_bytes);
}

static inline const char *tc_wire_get_string(tc_wire *in)
{
    const uint8_t *const string = in->next;
    if (tc_wire_left(in) >= sizeof(uint64_t)) { /* most end within a word */
        const uint64_t ones = UINT64_C(0x0101010101010101);
        uint64_t eight;
        memcpy(&eight, string, sizeof eight);
        const uint64_t zeros = (eight - ones) & ~eight & ones << 7;
        if (zeros) {
            in->next += __builtin_ctzll(zeros) / 8 + 1;
            return (const char *)string;
        }
    }
    const size_t length = strnlen((const char *)string, tc_wire_left(in));
    return tc_wire_get_bytes(in, length + 1) ? (const char *)string : "";
}

#endif

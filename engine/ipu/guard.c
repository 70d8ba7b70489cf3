/* Generates the patterns of guards and poison. */
#include "engine/ipu/guard.h"

enum { PERIOD = 120, POISON_BYTE = 0xcd };

/* Byte `phase` of the pattern, for an element whose byte 0 has phase 0. */
static uint8_t guard_byte(size_t phase, size_t nan_bytes)
{
    const uint8_t plain = (uint8_t)(2 + phase);
    if (nan_bytes == 1)
        return 0x80; /* quarter's only NaN */
    if (nan_bytes == 2 && phase % 2 == 1)
        return (uint8_t)(0x7c | (phase / 2 & 1) | (phase / 4 & 1) << 7);
    if (nan_bytes == 4 && phase % 4 == 2)
        return (uint8_t)(0x80 | (plain & 0x3f));
    if (nan_bytes == 4 && phase % 4 == 3)
        return 0x7f;
    return plain;
}

/* Two periods, so that a whole one starts at any phase. */
static inline const uint8_t *pattern(tc_type type, tc_role role)
{
    static _Thread_local uint8_t patterns[5][2 * PERIOD];
    const bool wants_nans = tc_role_has_input(role) && tc_types[type].type_class == TC_FLOATING &&
                            (type != TC_QUARTER || role == TC_ROLE_IN);
    const size_t nan_bytes = wants_nans ? tc_type_size(type) : 0;
    uint8_t *bytes = patterns[nan_bytes];
    if (!bytes[0])
        for (size_t i = 0; i < sizeof patterns[0]; i++)
            bytes[i] = guard_byte(i % PERIOD, nan_bytes);
    return bytes;
}

static size_t phase_of(size_t size_bytes, bool is_before)
{
    return is_before ? PERIOD - size_bytes % PERIOD : 0;
}

static void repeat(uint8_t *bytes, size_t size_bytes, const uint8_t *period)
{
    for (; size_bytes > PERIOD; size_bytes -= PERIOD)
        bytes = mempcpy(bytes, period, PERIOD);
    if (size_bytes > 0)
        memcpy(bytes, period, size_bytes);
}

void tc_guard_fill_side(uint8_t *bytes, size_t size_bytes, bool is_before, tc_type type,
                        tc_role role, uint32_t guard_word)
{
    if (guard_word) {
        for (size_t done = 0; done < size_bytes; done += sizeof guard_word)
            memcpy(bytes + done, &guard_word, TC_MIN(sizeof guard_word, size_bytes - done));
    } else if (size_bytes > 0) {
        repeat(bytes, size_bytes, pattern(type, role) + phase_of(size_bytes, is_before));
    }
}

bool tc_guard_is_usual(const uint8_t *bytes, size_t size_bytes, bool is_before, tc_type type,
                       tc_role role)
{
    const uint8_t *period = pattern(type, role) + phase_of(size_bytes, is_before);
    for (; size_bytes > PERIOD; size_bytes -= PERIOD, bytes += PERIOD)
        if (memcmp(bytes, period, PERIOD) != 0)
            return false;
    return memcmp(bytes, period, size_bytes) == 0;
}

uint64_t tc_poison_bits(tc_type type)
{
    return UINT64_C(0x0101010101010101) * POISON_BYTE >> (64 - 8 * tc_type_size(type));
}

void tc_poison_fill(uint8_t *bytes, size_t size_bytes)
{
    memset(bytes, POISON_BYTE, size_bytes);
}

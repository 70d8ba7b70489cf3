/* Rounds decimal text to the nearest value, as IEEE 754 does: subnormals stay, and a number that is
 * too large becomes infinity. */
#include "engine/isa/assembler/real.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

bool tc_asm_is_at_real(const tc_assembler *as)
{
    const char *at = tc_asm_skip_blanks(as->next);
    at = tc_asm_skip_blanks(at + (*at == '-'));
    const char *after = at + strspn(at, "0123456789");
    if (after == at)
        return tc_asm_word_is(tc_asm_name_at(at), "infh");
    return *after == '.' || *after == 'e' || *after == 'E';
}

static uint64_t half_bits(double magnitude)
{
    if (magnitude >= 65520)
        return HALF_INFINITY;
    int exponent;
    frexp(magnitude, &exponent);
    exponent = magnitude < 0x1p-14 ? -13 : exponent;
    /* The leading 1 of a normal number, and any carry, add to the exponent's field. */
    return (uint64_t)(exponent + 13) * 1024 + (uint64_t)nearbyint(ldexp(magnitude, 11 - exponent));
}

bool tc_asm_read_half(tc_assembler *as, uint64_t *bits)
{
    const char *start = tc_asm_skip_blanks(as->next);
    const bool is_negative = tc_asm_accept(as, "-");
    char *end;
    const double magnitude = strtod(as->next, &end);
    as->next = end;
    *bits = half_bits(magnitude) | (is_negative ? HALF_SIGN : 0);
    if (tc_asm_accept(as, "h"))
        return true;
    const float single = (float)(is_negative ? -magnitude : magnitude);
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    const tc_asm_word number = {start, (size_t)(end - start)};
    return tc_asm_fail(as, start,
                       "a number with a fraction must be a half, written %.*sh; for a float, write "
                       "its bits, 0x%08x",
                       TC_ASM_SHOW(number), word);
}

bool tc_asm_read_float(tc_assembler *as, size_t size_bytes, uint64_t *bits)
{
    char *end;
    *bits = 0;
    if (size_bytes == sizeof(float)) {
        const float value = strtof(as->next, &end);
        memcpy(bits, &value, sizeof value);
    } else {
        const double value = strtod(as->next, &end);
        memcpy(bits, &value, sizeof value);
    }
    if (end == as->next)
        return tc_asm_expected(as, "a number such as 1.5");
    as->next = end;
    return true;
}

/* Spells numbers for the reports that hold millions of them, where printf would take most of the
 * time. */
#ifndef TC_SUPPORT_DIGITS_H
#define TC_SUPPORT_DIGITS_H

#include "engine/support/common.h"

enum { TC_DIGITS_MAX = 20 };

typedef struct {
    char text[TC_DIGITS_MAX + 1];
} tc_digits;

/* Writes no NUL, and returns the end. */
static inline char *tc_digits_put(char *text, uint64_t number)
{
    char *end = text + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *at = end; at > text; number /= 10)
        *--at = (char)('0' + number % 10);
    return end;
}

/* The low `width` digits, of 16 at most. */
static inline tc_digits tc_hexadecimal(uint64_t number, size_t width)
{
    tc_digits digits;
    digits.text[width] = '\0';
    for (size_t i = width; i-- > 0; number >>= 4)
        digits.text[i] = "0123456789abcdef"[number & 15];
    return digits;
}

#endif

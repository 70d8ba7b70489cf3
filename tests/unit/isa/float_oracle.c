/* Long-hand arithmetic, a digit at a time. */
#include "tests/unit/isa/float_oracle.h"

enum { INVALID = 1, DIVIDE_BY_ZERO = 2, OVERFLOW = 4 };

typedef struct {
    int fraction_bits, least_power;
    uint32_t top_field, nan;
} layout;

static layout layout_of(unsigned width)
{
    return width == 16 ? (layout){10, -24, 31, 0x7ece} : (layout){23, -149, 255, 0x7fd9c07e};
}

static bool is_zero(oracle_number x)
{
    return x.kind == ORACLE_FINITE && x.digits == 0;
}

static oracle_number not_a_number(uint32_t flags)
{
    return (oracle_number){.kind = ORACLE_NAN, .flags = flags};
}

oracle_number oracle_read(unsigned width, uint32_t bits)
{
    const layout form = layout_of(width);
    const uint32_t one = UINT32_C(1) << form.fraction_bits;
    const uint32_t fraction = bits % one, field = bits / one & form.top_field;
    oracle_number x = {.is_negative = bits >> (width - 1), .power = form.least_power};
    if (field == form.top_field && fraction != 0)
        return not_a_number(fraction < one / 2 ? INVALID : 0);
    if (field == form.top_field) {
        x.kind = ORACLE_INFINITE;
    } else if (field != 0) {
        x.digits = one + fraction;
        x.power += (int)field - 1;
    } else if (width == 16) {
        x.digits = fraction;
    }
    return x;
}

oracle_number oracle_operand(unsigned width, uint32_t bits)
{
    const oracle_number x = oracle_read(width, bits);
    return width == 16 && x.kind == ORACLE_INFINITE ? not_a_number(INVALID) : x;
}

static oracle_number with_leading_digit(oracle_number x, int place)
{
    for (; x.digits != 0 && x.digits >> place == 0; x.power--)
        x.digits *= 2;
    return x;
}

static oracle_number with_power(oracle_number x, int power)
{
    for (; x.power < power; x.power++)
        x.digits = x.digits / 2 | x.digits % 2;
    return x;
}

oracle_number oracle_add(oracle_number x, oracle_number y)
{
    if (x.kind == ORACLE_NAN || y.kind == ORACLE_NAN)
        return not_a_number(x.flags | y.flags);
    if (x.kind == ORACLE_INFINITE && y.kind == ORACLE_INFINITE && x.is_negative != y.is_negative)
        return not_a_number(INVALID);
    if (x.kind == ORACLE_INFINITE || (is_zero(y) && !is_zero(x)))
        return x;
    if (y.kind == ORACLE_INFINITE || (is_zero(x) && !is_zero(y)))
        return y;
    x = with_leading_digit(x, 100);
    y = with_power(with_leading_digit(y, 100), x.power);
    x = with_power(x, y.power);
    oracle_number sum = x.digits > y.digits ? x : y;
    const oracle_digits smaller = x.digits > y.digits ? y.digits : x.digits;
    sum.digits = x.is_negative == y.is_negative ? sum.digits + smaller : sum.digits - smaller;
    if (sum.digits == 0)
        sum.is_negative = x.is_negative && y.is_negative;
    return sum;
}

oracle_number oracle_multiply(oracle_number x, oracle_number y)
{
    if (x.kind == ORACLE_NAN || y.kind == ORACLE_NAN)
        return not_a_number(x.flags | y.flags);
    const bool is_infinite = x.kind == ORACLE_INFINITE || y.kind == ORACLE_INFINITE;
    if (is_infinite && (is_zero(x) || is_zero(y)))
        return not_a_number(INVALID);
    return (oracle_number){is_infinite ? ORACLE_INFINITE : ORACLE_FINITE,
                           x.is_negative != y.is_negative, x.digits * y.digits, x.power + y.power,
                           0};
}

oracle_number oracle_divide(oracle_number x, oracle_number y)
{
    if (x.kind == ORACLE_NAN || y.kind == ORACLE_NAN)
        return not_a_number(x.flags | y.flags);
    if ((x.kind == ORACLE_INFINITE && y.kind == ORACLE_INFINITE) || (is_zero(x) && is_zero(y)))
        return not_a_number(INVALID);
    oracle_number quotient = {.is_negative = x.is_negative != y.is_negative};
    if (x.kind == ORACLE_INFINITE || is_zero(y)) {
        quotient.kind = ORACLE_INFINITE;
        quotient.flags = x.kind == ORACLE_FINITE ? DIVIDE_BY_ZERO : 0;
    } else if (y.kind == ORACLE_FINITE) {
        x = with_leading_digit(x, 120);
        quotient.digits = x.digits / y.digits | (x.digits % y.digits != 0);
        quotient.power = x.power - y.power;
    }
    return quotient;
}

oracle_number oracle_root(oracle_number x)
{
    if (x.kind == ORACLE_NAN || is_zero(x))
        return x;
    if (x.is_negative)
        return not_a_number(INVALID);
    x = with_leading_digit(x, 110);
    if (x.power % 2 != 0)
        x = with_leading_digit(x, 111);
    oracle_digits root = 0;
    for (oracle_digits digit = (oracle_digits)1 << 56; digit != 0; digit /= 2)
        if ((root + digit) * (root + digit) <= x.digits)
            root += digit;
    x.digits = root | (root * root != x.digits);
    x.power /= 2;
    return x;
}

/* To a multiple of 2^power. */
static oracle_number rounded(oracle_number x, int power, unsigned mode, bool *is_exact)
{
    for (; x.power > power - 2; x.power--)
        x.digits *= 2;
    x = with_power(x, power - 2);
    const unsigned quarters = (unsigned)(x.digits % 4);
    x.digits /= 4;
    x.power = power;
    const bool goes_out[] = {quarters > 2 || (quarters == 2 && x.digits % 2 == 1),
                             quarters != 0 && !x.is_negative, quarters != 0 && x.is_negative, false,
                             quarters >= 2};
    x.digits += goes_out[mode];
    *is_exact = quarters == 0;
    return x;
}

oracle_number oracle_whole(oracle_number x, unsigned mode)
{
    bool is_exact;
    return x.kind == ORACLE_FINITE && x.power < 0 ? rounded(x, 0, mode, &is_exact) : x;
}

int oracle_compare(oracle_number x, oracle_number y)
{
    y.is_negative = !y.is_negative;
    const oracle_number difference = oracle_add(x, y);
    if (difference.kind == ORACLE_NAN || is_zero(difference))
        return 0;
    return difference.is_negative ? -1 : 1;
}

oracle_result oracle_write(unsigned width, oracle_number x, bool nanoo)
{
    const layout form = layout_of(width);
    const uint32_t one = UINT32_C(1) << form.fraction_bits, infinity = form.top_field * one;
    const uint32_t sign = (uint32_t)x.is_negative << (width - 1);
    if (x.kind == ORACLE_INFINITE && width == 16)
        x = not_a_number(INVALID);
    if (x.kind != ORACLE_FINITE)
        return (oracle_result){x.kind == ORACLE_NAN ? form.nan : sign | infinity, x.flags, true};
    if (x.digits == 0)
        return (oracle_result){sign, 0, true};

    int power = with_leading_digit(x, 125).power + 125 - form.fraction_bits;
    power = power < form.least_power ? form.least_power : power;
    bool is_exact;
    const uint64_t code = (uint64_t)rounded(x, power, 0, &is_exact).digits +
                          (uint64_t)(power - form.least_power) * one;
    if (code < infinity)
        return (oracle_result){sign | (width == 32 && code < one ? 0 : (uint32_t)code), 0,
                               is_exact};
    if (width == 32)
        return (oracle_result){sign | infinity, OVERFLOW, false};
    return nanoo ? (oracle_result){form.nan, OVERFLOW | INVALID, false}
                 : (oracle_result){sign | (infinity - 1), OVERFLOW, false};
}

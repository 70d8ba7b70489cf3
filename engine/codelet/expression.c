/* Evaluates integer expressions by recursive descent. */
#include "engine/codelet/expression.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { DEPTH_MAX = 64 };

static const char not_a_number[] = "it is not a whole number";
static const char too_large[] = "it does not fit 64 bits";

typedef struct {
    const char *at, *problem;
    unsigned depth;
} parser;

bool tc_expression_literal(const char **text, uint64_t *value)
{
    const char *at = *text;
    const bool is_hex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const uint64_t base = is_hex ? 16 : 10;
    const char *digits = at += is_hex ? 2 : 0;
    for (*value = 0; is_hex ? isxdigit((uint8_t)*at) : isdigit((uint8_t)*at); at++) {
        const uint64_t digit = (uint64_t)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    *text = at;
    return at > digits;
}

static int64_t fail(parser *p, const char *problem)
{
    p->problem = p->problem ? p->problem : problem;
    return 0;
}

static bool take(parser *p, char symbol)
{
    while (*p->at == ' ' || *p->at == '\t')
        p->at++;
    if (p->problem || *p->at != symbol)
        return false;
    p->at += symbol != '\0';
    return true;
}

static int64_t sum(parser *p);

static int64_t factor(parser *p)
{
    if (++p->depth > DEPTH_MAX)
        return fail(p, "it is nested more than 64 deep");
    int64_t value = 0;
    uint64_t literal = 0;
    if (take(p, '(')) {
        value = sum(p);
        if (!take(p, ')'))
            fail(p, "a ')' is missing");
    } else if (take(p, '-')) {
        if (__builtin_sub_overflow(0, factor(p), &value))
            fail(p, too_large);
    } else if (take(p, '+')) {
        value = factor(p);
    } else if (!isdigit((uint8_t)*p->at)) {
        fail(p, not_a_number);
    } else if (!tc_expression_literal(&p->at, &literal) || literal > INT64_MAX) {
        fail(p, literal ? too_large : not_a_number);
    } else {
        value = (int64_t)literal;
    }
    p->depth--;
    return value;
}

static int64_t product(parser *p)
{
    for (int64_t value = factor(p);;) {
        if (take(p, '*')) {
            if (__builtin_mul_overflow(value, factor(p), &value))
                return fail(p, too_large);
            continue;
        }
        const bool divides = take(p, '/');
        if (!divides && !take(p, '%'))
            return value;
        const int64_t divisor = factor(p);
        if (divisor == 0)
            return fail(p, "it divides by zero");
        if (divisor == -1 && value == INT64_MIN)
            return fail(p, too_large);
        value = divides ? value / divisor : value % divisor;
    }
}

static int64_t sum(parser *p)
{
    for (int64_t value = product(p);;) {
        const bool adds = take(p, '+');
        if (!adds && !take(p, '-'))
            return value;
        const int64_t term = product(p);
        if (adds ? __builtin_add_overflow(value, term, &value)
                 : __builtin_sub_overflow(value, term, &value))
            return fail(p, too_large);
    }
}

const char *tc_expression_evaluate(const char *text, int64_t *value)
{
    parser p = {.at = text};
    *value = sum(&p);
    if (!take(&p, '\0'))
        fail(&p, not_a_number);
    return p.problem;
}

bool tc_expression_range(const char *text, int64_t *low, int64_t *high)
{
    const char *dots = text ? strstr(text, "..") : NULL;
    char first[64];
    if (!dots || (size_t)(dots - text) >= sizeof first)
        return false;
    snprintf(first, sizeof first, "%.*s", (int)(dots - text), text);
    return !tc_expression_evaluate(first, low) && !tc_expression_evaluate(dots + 2, high);
}

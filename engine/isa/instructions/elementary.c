/* Each function takes a power of two out of its argument, and sums a series for what is left. */
#include "engine/isa/instructions/elementary.h"

#include "engine/isa/instructions/narrow.h"

#include <math.h>

/* The last term of each series is below 2^-53 of its sum. */
enum { EXP_TERMS = 14, LOG_TERMS = 11 };

/* ln 2 in two parts, of which the first has few enough digits to be multiplied exactly. */
static const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;

static double limit(double x)
{
    return TC_MAX(-200, TC_MIN(x, 200));
}

static int nearest_whole(double x)
{
    return (int)(x < 0 ? x - 0.5 : x + 0.5);
}

/* e^x - 1, for x within ln 2 / 2 of zero. */
static double exp_series(double x)
{
    double sum = 0;
    for (int n = EXP_TERMS; n > 0; n--)
        sum = x / n * (1 + sum);
    return sum;
}

double tc_elementary_exp(double x)
{
    x = limit(x);
    const int power = nearest_whole(x * M_LOG2E);
    return (1 + exp_series(x - power * ln2_high - power * ln2_low)) * tc_power_of_two(power);
}

double tc_elementary_exp2(double x)
{
    x = limit(x);
    const int power = nearest_whole(x);
    return (1 + exp_series((x - power) * M_LN2)) * tc_power_of_two(power);
}

double tc_elementary_tanh(double x)
{
    const double twice = 2 * fabs(x);
    /* Near zero, adding 1 and taking it away again would lose the digits. */
    const double growth = twice < M_LN2 / 2 ? exp_series(twice) : tc_elementary_exp(twice) - 1;
    return copysign(growth / (growth + 2), x);
}

/* That of the power of two whose ratio to x is nearest to 1. */
static int nearest_exponent(double x)
{
    return tc_exponent_of(x * M_SQRT2);
}

/* ln x as 2 artanh((x - 1) / (x + 1)), for x from the root of 1/2 to the root of 2. */
static double log_series(double x)
{
    const double ratio = (x - 1) / (x + 1), square = ratio * ratio;
    double sum = 0;
    for (int n = LOG_TERMS - 1; n >= 0; n--)
        sum = 1.0 / (2 * n + 1) + square * sum;
    return 2 * ratio * sum;
}

double tc_elementary_ln(double x)
{
    const int power = nearest_exponent(x);
    return power * ln2_high + (power * ln2_low + log_series(x * tc_power_of_two(-power)));
}

double tc_elementary_log2(double x)
{
    const int power = nearest_exponent(x);
    return power + log_series(x * tc_power_of_two(-power)) * M_LOG2E;
}

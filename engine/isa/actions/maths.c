/* Calls the host's maths library, and gives floats the IPU's subnormals and its NaN. */
#include "engine/isa/actions/maths.h"

#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/float_math.h"
#include "engine/numeric/real.h"

#include <math.h>

/* Every float is exact as a double. */
typedef struct {
    double x, y, z;
    int n;
} arguments;

typedef struct {
    double first, second;
    long long integer;
} results;

/* clang-format off */
#define OF_ONE(X, shape)                                                                          \
    X(shape, acos) X(shape, acosh) X(shape, asin) X(shape, asinh) X(shape, atan) X(shape, atanh)  \
    X(shape, cbrt) X(shape, ceil) X(shape, cos) X(shape, cosh) X(shape, erf) X(shape, erfc)       \
    X(shape, exp) X(shape, exp10) X(shape, exp2) X(shape, expm1) X(shape, fabs) X(shape, floor)   \
    X(shape, lgamma) X(shape, log) X(shape, log10) X(shape, log1p) X(shape, log2) X(shape, logb)  \
    X(shape, nearbyint) X(shape, rint) X(shape, round) X(shape, sin) X(shape, sinh)               \
    X(shape, sqrt) X(shape, tan) X(shape, tanh) X(shape, tgamma) X(shape, trunc)
#define FUNCTIONS(X)                                                                              \
    OF_ONE(X, ONE)                                                                                \
    X(TWO, atan2) X(TWO, copysign) X(TWO, fdim) X(TWO, fmax) X(TWO, fmin) X(TWO, fmod)            \
    X(TWO, hypot) X(TWO, nextafter) X(TWO, pow) X(TWO, remainder) X(THREE, fma)                   \
    X(SCALE, ldexp) X(SCALE, scalbn) X(SCALE, scalbln)                                            \
    X(WHOLE, ilogb) X(WHOLE, lrint) X(WHOLE, lround) X(WHOLE, llrint) X(WHOLE, llround)           \
    X(FREXP, frexp) X(MODF, modf) X(SINCOS, sincos)

/* Each shape is its arguments, its result, and a call of `f` for the type T. */
#define ONE_SHAPE "f", 'f'
#define ONE(f, T) out->first = f((T)in.x)
#define TWO_SHAPE "ff", 'f'
#define TWO(f, T) out->first = f((T)in.x, (T)in.y)
#define THREE_SHAPE "fff", 'f'
#define THREE(f, T) out->first = f((T)in.x, (T)in.y, (T)in.z)
#define SCALE_SHAPE "fi", 'f'
#define SCALE(f, T) out->first = f((T)in.x, in.n)
#define WHOLE_SHAPE "f", 'l'
#define WHOLE(f, T) out->integer = f((T)in.x)
#define FREXP_SHAPE "fI", 'f'
#define FREXP(f, T) int power; out->first = f((T)in.x, &power); out->integer = power
#define MODF_SHAPE "fF", 'f'
#define MODF(f, T) T whole; out->first = f((T)in.x, &whole); out->second = whole
#define SINCOS_SHAPE "fFF", '\0'
#define SINCOS(f, T) T sine; T cosine; f((T)in.x, &sine, &cosine); *out = (results){sine, cosine, 0}

#define AS_CALLS(shape, name)                                                                     \
    static void name##_of_floats(arguments in, results *out) { shape(name##f, float); }           \
    static void name##_of_doubles(arguments in, results *out) { shape(name, double); }
FUNCTIONS(AS_CALLS)
/* clang-format on */

#define AS_ROW(shape, name) {#name, shape##_SHAPE, name##_of_floats, name##_of_doubles},
static const struct {
    const char *name, *arguments;
    char result;
    void (*of_floats)(arguments in, results *out), (*of_doubles)(arguments in, results *out);
} functions[] = {FUNCTIONS(AS_ROW)};

bool tc_maths_find(const char *name, tc_maths_function *found)
{
    for (uint32_t row = 0; row < TC_COUNT(functions); row++) {
        const size_t length = strlen(functions[row].name);
        if (strncmp(name, functions[row].name, length) != 0)
            continue;
        /* The device's long double is a double. */
        const char *ending = name + length;
        if (!ending[0] || (strchr("fl", ending[0]) && !ending[1])) {
            *found = (tc_maths_function){row, ending[0] == 'f' ? 4 : 8, functions[row].arguments,
                                         functions[row].result};
            return true;
        }
    }
    return false;
}

static arguments take_arguments(const tc_core *core, const tc_action *action)
{
    arguments in = {0};
    double *const floats[] = {&in.x, &in.y, &in.z};
    size_t word = 0;
    const char *kinds = functions[action->number].arguments;
    for (size_t i = 0; i < TC_COUNT(floats) && kinds[i] >= 'a'; i++) {
        const uint32_t bits = tc_taken(core, action, word).word.bits;
        if (kinds[i] == 'i')
            in.n = (int)bits;
        else if (action->size_bytes == 4)
            *floats[i] = tc_f32_operand(bits);
        else
            *floats[i] = tc_f64_value(tc_taken_pair(core, action, word));
        word += action->size_bytes / 4;
    }
    return in;
}

uint32_t tc_maths_narrow(double value)
{
    return isnan(value) ? TC_FLOAT_NAN : tc_fp_flush(TC_F32, tc_f32_bits((float)value));
}

static uint64_t bits_of(double value, uint32_t size_bytes)
{
    return size_bytes == 8 ? tc_f64_bits(value) : tc_maths_narrow(value);
}

static uint32_t flags_of(arguments in, double result)
{
    if (isnan(result))
        return isnan(in.x) || isnan(in.y) || isnan(in.z) ? 0 : TC_FP_INVALID;
    if (!isinf(result) || !isfinite(in.x) || !isfinite(in.y) || !isfinite(in.z))
        return 0;
    return in.x == 0 ? TC_FP_DIVIDE_BY_ZERO : TC_FP_OVERFLOW;
}

void tc_do_maths(tc_core *core, const tc_op *op, const tc_action *action)
{
    const arguments in = take_arguments(core, action);
    const size_t n_words = action->size_bytes / 4;
    results out = {0};
    (n_words == 1 ? functions[action->number].of_floats
                  : functions[action->number].of_doubles)(in, &out);
    const char *kinds = functions[action->number].arguments;
    if (functions[action->number].result == 'l') {
        tc_give(core, action, 0, 2, (uint64_t)out.integer);
        return;
    }
    tc_give(core, action, 0, n_words, bits_of(out.first, action->size_bytes));
    if (strchr(kinds, 'I'))
        tc_give(core, action, n_words, 1, (uint64_t)out.integer);
    else if (strchr(kinds, 'F'))
        tc_give(core, action, n_words, n_words, bits_of(out.second, action->size_bytes));
    const uint32_t flags = flags_of(in, out.first);
    if (flags && n_words == 1 && !tc_first_unknown(core, action).word.unknown)
        tc_core_raise(core, op, flags);
}

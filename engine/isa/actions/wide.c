/* What the card does in software: division, integers of 64 bits, and doubles. */
#include "engine/isa/actions/maths.h"
#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/float_math.h"
#include "engine/numeric/real.h"

#include <math.h>

static uint64_t order_of(bool is_below, bool is_equal, bool is_above)
{
    return is_below   ? TC_ORDER_BELOW
           : is_equal ? TC_ORDER_EQUAL
           : is_above ? TC_ORDER_ABOVE
                      : TC_ORDER_NONE;
}

static uint64_t shift(tc_wide_operation operation, uint64_t value, uint64_t count)
{
    return operation == TC_WIDE_SHIFT_LEFT    ? value << count % 64
           : operation == TC_WIDE_SHIFT_RIGHT ? value >> count % 64
                                              : (uint64_t)((int64_t)value >> count % 64);
}

/* The lowest number divided by -1 wraps, where the host would trap. */
static uint64_t divide(tc_wide_operation operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case TC_WIDE_DIVIDE:
        return a / b;
    case TC_WIDE_REMAINDER:
        return a % b;
    case TC_WIDE_DIVIDE_SIGNED:
        return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    default:
        return b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
    }
}

static uint64_t classify(uint64_t bits, uint64_t width)
{
    enum { SIGNALLING, QUIET, MINUS_ZERO = 5, ZERO, INFINITE = 9 };
    const tc_format format =
        width == 64 ? TC_DOUBLE_FORMAT : tc_format_of(width == 32 ? TC_FLOAT : TC_HALF, 0);
    const tc_real real = tc_real_decode(format, bits);
    if (real.kind == TC_REAL_SIGNALLING || real.kind == TC_REAL_QUIET)
        return 1u << (real.kind == TC_REAL_QUIET ? QUIET : SIGNALLING);
    /* Zero, subnormal, normal and infinite go outwards from the two zeros. */
    const int rank =
        real.kind == TC_REAL_INFINITE
            ? INFINITE - ZERO
            : (real.significand != 0) + (real.significand >> format.mantissa_bits != 0);
    return 1u << (real.is_negative ? MINUS_ZERO - rank : ZERO + rank);
}

static uint64_t reverse_bits(uint64_t value, uint64_t width)
{
    uint64_t reversed = 0;
    for (uint64_t i = 0; i < width; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static uint64_t compute_integer(tc_wide_operation operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case TC_WIDE_ADD:
        return a + b;
    case TC_WIDE_SUBTRACT:
        return a - b;
    case TC_WIDE_MULTIPLY:
        return a * b;
    case TC_WIDE_ORDER:
        return order_of(a < b, a == b, true);
    case TC_WIDE_ORDER_SIGNED:
        return order_of((int64_t)a < (int64_t)b, a == b, true);
    case TC_WIDE_CLASSIFY:
        return classify(a, b);
    case TC_WIDE_LEADING_ZEROS:
        return a ? (uint64_t)__builtin_clzll(a) - (64 - b) : b;
    case TC_WIDE_TRAILING_ZEROS:
        return a ? (uint64_t)__builtin_ctzll(a) : b;
    case TC_WIDE_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(a);
    case TC_WIDE_SWAP_BYTES:
        return __builtin_bswap64(a) >> (64 - b);
    case TC_WIDE_REVERSE_BITS:
        return reverse_bits(a, b);
    default:
        return shift(operation, a, b);
    }
}

/* `*fits` is cleared if the integer cannot hold the value. */
static uint64_t to_integer(double value, uint64_t width, bool is_signed, bool *fits)
{
    const double whole = trunc(value), end = ldexp(1, (int)width - is_signed);
    *fits = whole < end && whole >= (is_signed ? -end : 0);
    return !*fits ? 0 : is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static uint64_t compute_double(tc_wide_operation operation, uint64_t a, uint64_t b, bool *fits)
{
    const double x = tc_f64_value(a), y = tc_f64_value(b);
    switch (operation) {
    case TC_DOUBLE_ORDER:
        return order_of(isless(x, y), x == y, isgreater(x, y));
    case TC_DOUBLE_ADD:
        return tc_f64_bits(x + y);
    case TC_DOUBLE_SUBTRACT:
        return tc_f64_bits(x - y);
    case TC_DOUBLE_MULTIPLY:
        return tc_f64_bits(x * y);
    case TC_DOUBLE_DIVIDE:
        return tc_f64_bits(x / y);
    case TC_DOUBLE_FROM_FLOAT:
        return tc_f64_bits(tc_f32_operand((uint32_t)a));
    case TC_DOUBLE_TO_FLOAT:
        return tc_maths_narrow(x);
    case TC_WIDE_TO_FLOAT:
        return b == 32 ? tc_f32_bits((float)a) : tc_f64_bits((double)a);
    case TC_WIDE_TO_FLOAT_SIGNED:
        return b == 32 ? tc_f32_bits((float)(int64_t)a) : tc_f64_bits((double)(int64_t)a);
    default:
        return to_integer(x, b, operation == TC_DOUBLE_TO_WIDE_SIGNED, fits);
    }
}

static uint64_t unknown_in_pair(const tc_core *core, const tc_action *action, size_t index)
{
    return tc_taken(core, action, index).word.unknown |
           (uint64_t)tc_taken(core, action, index + 1).word.unknown << 32;
}

void tc_do_wide(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_wide_operation operation = action->number;
    const uint64_t a = tc_taken_pair(core, action, 0), b = tc_taken_pair(core, action, 2);
    const uint64_t unknown_a = unknown_in_pair(core, action, 0);
    const bool knows_b = !unknown_in_pair(core, action, 2);
    const bool divides = operation >= TC_WIDE_DIVIDE && operation <= TC_WIDE_REMAINDER_SIGNED;
    bool fits = true;
    if (divides && !b && knows_b) {
        tc_core_report(core, op, TC_CRASH, TC_NO_ADDRESS, "stops: it divides an integer by zero");
        tc_core_stop(core);
        return;
    }
    tc_give(core, action, 0, 2,
            divides ? divide(operation, a, b ? b : 1)
            : operation >= TC_DOUBLE_ORDER && operation <= TC_DOUBLE_TO_WIDE_SIGNED
                ? compute_double(operation, a, b, &fits)
                : compute_integer(operation, a, b));
    if (!fits && !unknown_a)
        tc_core_report(core, op, TC_UNDEFINED_BEHAVIOUR, TC_NO_ADDRESS,
                       "converts %g to an integer type that cannot hold it", tc_f64_value(a));
    if (operation == TC_WIDE_CHECK_SHIFT && !unknown_a && a >= b)
        tc_core_report(core, op, TC_UNDEFINED_BEHAVIOUR, TC_NO_ADDRESS,
                       "shifts an integer of %d bits by %d; the count must be from 0 to %d", (int)b,
                       (int)a, (int)b - 1);
    /* A shift moves unknown bits, and does not spread them. */
    if (unknown_a && knows_b && operation >= TC_WIDE_SHIFT_LEFT &&
        operation <= TC_WIDE_SHIFT_SIGNED)
        for (size_t i = 0; i < 2; i++)
            tc_given(core, action, i)->word.unknown =
                (uint32_t)(shift(operation, unknown_a, b) >> 32 * i);
}

void tc_do_convert(tc_core *core, const tc_op *op, const tc_action *action)
{
    const uint32_t packed = tc_taken(core, action, 1).word.bits;
    const int32_t nanoo = (int32_t)tc_taken(core, action, 2).word.bits;
    const tc_conversion how = {(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16),
                               (uint8_t)(packed >> 24)};
    if (!tc_convert_is_offered(how)) {
        tc_core_report(core, op, TC_CRASH, TC_NO_ADDRESS, "stops: " TC_CONVERT_REFUSAL);
        tc_core_stop(core);
        return;
    }
    tc_fp_mode mode = core->tile->turn->program->fp_mode;
    const tc_csr control = core->mode == TC_SUPERVISING ? TC_CSR_FP_ICTL : TC_CSR_FP_CTL;
    mode.nanoo = nanoo < 0 ? (core->csrs[control].bits & TC_FP_NANOO) != 0 : nanoo != 0;
    uint32_t flags = 0;
    tc_give(core, action, 0, 2,
            tc_convert_bits(tc_taken(core, action, 0).word.bits, how, mode, &flags));
    if (flags && !tc_first_unknown(core, action).word.unknown)
        tc_core_raise(core, op, flags);
}

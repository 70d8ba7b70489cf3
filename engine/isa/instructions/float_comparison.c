/* Comparisons of floats and halves, and what is built on their order: minimum, maximum, clamp and
 * class. Here a half infinity is an ordinary value. */
#include "engine/isa/instructions/lanes.h"

/* The four widths of one operation, whose result is an expression of fpu, width, x and y. */
#define ORDERING(name, result)                                                          \
    TC_ALWAYS_INLINE uint32_t name(tc_fpu *fpu, unsigned width, uint32_t x, uint32_t y) \
    {                                                                                   \
        return result;                                                                  \
    }                                                                                   \
    TC_ALWAYS_INLINE uint32_t name##_floats(tc_fpu *fpu, uint32_t x, uint32_t y)        \
    {                                                                                   \
        return name(fpu, TC_F32, x, y);                                                 \
    }                                                                                   \
    TC_ALWAYS_INLINE uint32_t name##_halves(tc_fpu *fpu, uint32_t x, uint32_t y)        \
    {                                                                                   \
        return name(fpu, TC_F16, x, y);                                                 \
    }                                                                                   \
    TC_BINARY(f32##name, name##_floats, 1, TC_F32, TC_RAISES)                           \
    TC_BINARY(f32v2##name, name##_floats, 2, TC_F32, TC_RAISES)                         \
    TC_BINARY(f16v2##name, name##_halves, 2, TC_F16, TC_RAISES)                         \
    TC_BINARY(f16v4##name, name##_halves, 4, TC_F16, TC_RAISES)
#define COMPARISON(name, relations) \
    ORDERING(name, (relations)&tc_fp_relate(fpu, width, x, y) ? UINT32_MAX : 0)

COMPARISON(cmpeq, TC_EQUAL)
COMPARISON(cmpne, TC_LESS | TC_GREATER | TC_UNORDERED)
COMPARISON(cmplt, TC_LESS)
COMPARISON(cmple, TC_LESS | TC_EQUAL)
COMPARISON(cmpgt, TC_GREATER)
COMPARISON(cmpge, TC_GREATER | TC_EQUAL)
ORDERING(min, tc_fp_choose(fpu, width, TC_LESS, x, y))
ORDERING(max, tc_fp_choose(fpu, width, TC_GREATER, x, y))
ORDERING(absmax, max(fpu, width, tc_fp_abs(width, x), tc_fp_abs(width, y)))

TC_ALWAYS_INLINE uint32_t max_of_pair(tc_fpu *fpu, uint32_t halves)
{
    return max_halves(fpu, halves & 0xffff, halves >> 16);
}

TC_UNARY(f16v2maxc, max_of_pair, 1, 2 * TC_F16, TC_F16, TC_RAISES)
TC_UNARY(f16v4maxc, max_of_pair, 2, 2 * TC_F16, TC_F16, TC_RAISES)

TC_ALWAYS_INLINE void clamp(tc_core *core, const tc_op *op, unsigned count, unsigned width)
{
    const tc_word lower = tc_lane_get(core, op, 2, width, 0);
    const tc_word upper = tc_lane_get(core, op, 2, width, 1);
    tc_fpu fpu = {0};
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count) {
        const tc_word x = tc_lane_get(core, op, 1, width, i);
        tc_fpu lane = {0};
        const uint32_t bits = tc_fp_clamp(&lane, width, x.bits, lower.bits, upper.bits);
        lanes[i] = tc_lane_settle(&fpu, lane, bits, x.unknown | lower.unknown | upper.unknown);
    }
    tc_lanes_put(core, op, &fpu, lanes, count, width);
}

TC_INSTRUCTION(f32clamp, clamp, 1, TC_F32)
TC_INSTRUCTION(f32v2clamp, clamp, 2, TC_F32)
TC_INSTRUCTION(f16v2clamp, clamp, 2, TC_F16)
TC_INSTRUCTION(f16v4clamp, clamp, 4, TC_F16)

TC_ALWAYS_INLINE uint32_t classify_float(tc_fpu *fpu, uint32_t x)
{
    return tc_fp_classify(fpu, TC_F32, x);
}

TC_ALWAYS_INLINE uint32_t classify_half(tc_fpu *fpu, uint32_t x)
{
    return tc_fp_classify(fpu, TC_F16, x);
}

TC_UNARY(f32class, classify_float, 1, TC_F32, 8, TC_RAISES_NOTHING)
TC_UNARY(f32v2class, classify_float, 2, TC_F32, 8, TC_RAISES_NOTHING)
TC_UNARY(f16v2class, classify_half, 2, TC_F16, 8, TC_RAISES_NOTHING)
TC_UNARY(f16v4class, classify_half, 4, TC_F16, 8, TC_RAISES_NOTHING)

#define COMPARISON_FORMS(name, sign) \
    TC_SPREAD_FORMS(name, "Compares", " with `" sign "`, giving all ones for true")

static const tc_form forms[] = {
    COMPARISON_FORMS(cmpeq, "=="),
    COMPARISON_FORMS(cmpne, "!="),
    COMPARISON_FORMS(cmplt, "<"),
    COMPARISON_FORMS(cmple, "<="),
    COMPARISON_FORMS(cmpgt, ">"),
    COMPARISON_FORMS(cmpge, ">="),
    TC_UNSPREAD_FORMS(min, "Gives the minimum of", ""),
    TC_UNSPREAD_FORMS(max, "Gives the maximum of", ""),
    TC_UNSPREAD_FORMS(absmax, "Gives the greater magnitude of", ""),
    TC_FLOAT_FORM(f16v2maxc, 1, "Gives the greater half of a register, with zeros above it.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f16v4maxc, 1, "Gives the greater half of each of two registers.", TC_A_OUT(1),
                  TC_A(2)),
    TC_FLOAT_FORM(f32clamp, 1, "Clamps a float between a pair of bounds, the lower one first.",
                  TC_A_OUT(1), TC_A(1), TC_A(2)),
    TC_FLOAT_FORM(f32v2clamp, 1, "Clamps 2 floats between a pair of bounds, the lower one first.",
                  TC_A_OUT(2), TC_A(2), TC_A(2)),
    TC_FLOAT_FORM(f16v2clamp, 1, "Clamps 2 halves between a pair of bounds, the lower one first.",
                  TC_A_OUT(1), TC_A(1), TC_A(1)),
    TC_FLOAT_FORM(f16v4clamp, 1, "Clamps 4 halves between a pair of bounds, the lower one first.",
                  TC_A_OUT(2), TC_A(2), TC_A(1)),
    TC_FLOAT_FORM(f32class, 1, "Gives a float's class, from 1 to 10. The NaNs are 1 and 2.",
                  TC_A_OUT(1), TC_A(1)),
    TC_FLOAT_FORM(f32v2class, 1, "Gives the classes of 2 floats, a byte each.", TC_A_OUT(1),
                  TC_A(2)),
    TC_FLOAT_FORM(f16v2class, 1, "Gives the classes of 2 halves, a byte each.", TC_A_OUT(1),
                  TC_A(1)),
    TC_FLOAT_FORM(f16v4class, 1, "Gives the classes of 4 halves, a byte each.", TC_A_OUT(1),
                  TC_A(2)),
};

const tc_form_family tc_float_comparison_forms = {"Floating-point comparisons", TC_COUNT(forms),
                                                  forms};

/* Runs an operation of float_math.h on each lane of a vector.
 *
 * A lane with any unknown bit among its inputs is wholly unknown, and raises no flags. That holds
 * even for a product with a known zero, which is a NaN if the unwritten value is not finite. */
#ifndef TC_ISA_INSTRUCTIONS_LANES_H
#define TC_ISA_INSTRUCTIONS_LANES_H

#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/float_math.h"
#include "engine/isa/instructions/stochastic.h"
#include "engine/isa/instructions/word.h"

enum { TC_RESULT_LANES_MAX = 4 };

/* Counts are constants once these functions are inlined, so each loop becomes straight code.
 * NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TC_EACH_LANE(i, count) _Pragma("GCC unroll 8") for (unsigned i = 0; i < (count); i++)

/* A row for the function that has the instruction's name. Its operands come last. */
/* clang-format off */
#define TC_FLOAT_FORM(name, cycles, meaning, ...) \
    {#name, {__VA_ARGS__}, TC_ON_WORKER | TC_AUX, cycles, name, meaning}
/* clang-format on */

/* The four rows of an operation on two operands. `verb` and `ending` make their sentences, and the
 * last two arguments describe the first source of a vector of floats and of halves. */
#define TC_BINARY_FORMS(name, verb, ending, floats, halves)                                     \
    TC_FLOAT_FORM(f32##name, 1, verb " two floats" ending ".", TC_A_OUT(1), TC_A(1), TC_A(1)),  \
        TC_FLOAT_FORM(f32v2##name, 1, verb " two vectors of 2 floats" ending ", lane by lane.", \
                      TC_A_OUT(2), floats(2), TC_A(2)),                                         \
        TC_FLOAT_FORM(f16v2##name, 1, verb " two vectors of 2 halves" ending ", lane by lane.", \
                      TC_A_OUT(1), halves(1), TC_A(1)),                                         \
        TC_FLOAT_FORM(f16v4##name, 1, verb " two vectors of 4 halves" ending ", lane by lane.", \
                      TC_A_OUT(2), halves(2), TC_A(2))
#define TC_SPREAD_FORMS(name, verb, ending) \
    TC_BINARY_FORMS(name, verb, ending, TC_A_OR_WORD, TC_A_OR_HALF)
#define TC_UNSPREAD_FORMS(name, verb, ending) TC_BINARY_FORMS(name, verb, ending, TC_A, TC_A)

typedef uint32_t tc_unary(tc_fpu *fpu, uint32_t x);
typedef uint32_t tc_binary(tc_fpu *fpu, uint32_t x, uint32_t y);

TC_ALWAYS_INLINE tc_fpu tc_fpu_start(const tc_core *core)
{
    return (tc_fpu){.nanoo = core->csrs[TC_CSR_FP_CTL].bits & TC_FP_NANOO};
}

void tc_fpu_report(tc_core *core, const tc_op *op, uint32_t met);

/* Turns what an instruction has met into flags, findings and notes. */
TC_ALWAYS_INLINE void tc_fpu_finish(tc_core *core, const tc_op *op, const tc_fpu *fpu)
{
    if (!TC_LIKELY(!fpu->met))
        tc_fpu_report(core, op, fpu->met);
}

TC_ALWAYS_INLINE bool tc_fpu_is_stochastic(const tc_core *core)
{
    return core->csrs[TC_CSR_FP_CTL].bits & TC_FP_STOCHASTIC;
}

static inline uint32_t tc_lane_mask(unsigned width)
{
    return UINT32_MAX >> (32 - width);
}

TC_ALWAYS_INLINE tc_word tc_lane_get(const tc_core *core, const tc_op *op, size_t operand,
                                     unsigned width, unsigned index)
{
    const tc_word word = tc_get_part(core, op, operand, index * width / 32);
    return tc_word_mask(tc_word_shift_right(word, index * width % 32), tc_lane_mask(width));
}

/* For an operand that may be a broadcast. */
TC_ALWAYS_INLINE tc_word tc_lane_get_spread(const tc_core *core, const tc_op *op, size_t operand,
                                            unsigned width, unsigned index)
{
    const unsigned broadcast = op->broadcasts[operand];
    if (broadcast == TC_WHOLE)
        return tc_lane_get(core, op, operand, width, index);
    return tc_lane_get(core, op, operand, width,
                       width == TC_F16 && broadcast == TC_BROADCAST_UPPER);
}

TC_ALWAYS_INLINE tc_word tc_lane_pair(tc_word lower, tc_word upper)
{
    return tc_word_join(lower, tc_word_shift_left(upper, 16));
}

/* `lane` is the state in which `bits` were computed, from inputs with these `unknown` bits. */
TC_ALWAYS_INLINE tc_word tc_lane_settle(tc_fpu *fpu, tc_fpu lane, uint32_t bits, uint32_t unknown)
{
    fpu->met |= unknown ? TC_MET_UNKNOWN : lane.met;
    return (tc_word){bits, unknown ? UINT32_MAX : 0};
}

TC_ALWAYS_INLINE tc_word tc_lane_unary(tc_fpu *fpu, tc_unary *operation, tc_word x)
{
    tc_fpu lane = {.nanoo = fpu->nanoo};
    const uint32_t bits = operation(&lane, x.bits);
    return tc_lane_settle(fpu, lane, bits, x.unknown);
}

TC_ALWAYS_INLINE tc_word tc_lane_binary(tc_fpu *fpu, tc_binary *operation, tc_word x, tc_word y)
{
    tc_fpu lane = {.nanoo = fpu->nanoo};
    const uint32_t bits = operation(&lane, x.bits, y.bits);
    return tc_lane_settle(fpu, lane, bits, x.unknown | y.unknown);
}

/* Turns an instruction's results from floats into halves, to nearest or stochastically as $FP_CTL
 * says. Call it once for the whole vector, since that may advance the generator. */
TC_ALWAYS_INLINE void tc_lanes_round_to_half(tc_core *core, const tc_op *op, tc_fpu *fpu,
                                             tc_word *lanes, unsigned count)
{
    if (!TC_LIKELY(!tc_fpu_is_stochastic(core))) {
        tc_word copies[TC_RESULT_LANES_MAX]; /* so that the lanes can otherwise stay in registers */
        TC_EACH_LANE (i, count)
            copies[i] = lanes[i];
        tc_stochastic_round_for_half(core, op, copies, count);
        TC_EACH_LANE (i, count)
            lanes[i] = copies[i];
    }
    TC_EACH_LANE (i, count)
        lanes[i] = tc_lane_unary(fpu, tc_f32_to_f16, lanes[i]);
}

/* Finishes the instruction, and packs its lanes into the first operand, padded with zeros. */
TC_ALWAYS_INLINE void tc_lanes_put(tc_core *core, const tc_op *op, const tc_fpu *fpu,
                                   const tc_word *lanes, unsigned count, unsigned width)
{
    uint64_t bits = 0, unknown = 0;
    TC_EACH_LANE (i, count) {
        bits |= (uint64_t)(lanes[i].bits & tc_lane_mask(width)) << i * width;
        unknown |= (uint64_t)(lanes[i].unknown & tc_lane_mask(width)) << i * width;
    }
    tc_fpu_finish(core, op, fpu);
    tc_put(core, op, 0, (tc_word){(uint32_t)bits, (uint32_t)unknown});
    if (count * width > 32)
        tc_put_part(core, op, 0, 1, (tc_word){(uint32_t)(bits >> 32), (uint32_t)(unknown >> 32)});
}

typedef enum {
    TC_RAISES,         /* it can raise flags */
    TC_ROUNDS_TO_HALF, /* and it gives a float, for tc_lanes_round_to_half */
    TC_RAISES_NOTHING,
} tc_lane_effect;

TC_ALWAYS_INLINE void tc_lanes_unary(tc_core *core, const tc_op *op, tc_unary *operation,
                                     unsigned count, unsigned from_width, unsigned to_width,
                                     tc_lane_effect effect)
{
    tc_fpu fpu = tc_fpu_start(core);
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count)
        lanes[i] = tc_lane_unary(&fpu, operation, tc_lane_get(core, op, 1, from_width, i));
    if (effect == TC_ROUNDS_TO_HALF)
        tc_lanes_round_to_half(core, op, &fpu, lanes, count);
    if (effect == TC_RAISES_NOTHING)
        fpu.met &= ~(uint32_t)TC_MET_UNKNOWN;
    tc_lanes_put(core, op, &fpu, lanes, count, to_width);
}

TC_ALWAYS_INLINE void tc_lanes_binary(tc_core *core, const tc_op *op, tc_binary *operation,
                                      unsigned count, unsigned width, tc_lane_effect effect)
{
    tc_fpu fpu = tc_fpu_start(core);
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count)
        lanes[i] = tc_lane_binary(&fpu, operation, tc_lane_get_spread(core, op, 1, width, i),
                                  tc_lane_get(core, op, 2, width, i));
    if (effect == TC_ROUNDS_TO_HALF)
        tc_lanes_round_to_half(core, op, &fpu, lanes, count);
    tc_lanes_put(core, op, &fpu, lanes, count, width);
}

TC_ALWAYS_INLINE bool tc_lanes_binary_quickly(tc_core *core, const tc_op *op, tc_binary *operation,
                                              unsigned count, unsigned width, tc_lane_effect effect)
{
    tc_fpu fpu = {.is_hurried = true}; /* `nanoo` matters only to values that it gives up on */
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count) {
        const tc_word x = tc_lane_get_spread(core, op, 1, width, i);
        const tc_word y = tc_lane_get(core, op, 2, width, i);
        if (!TC_LIKELY(!(x.unknown | y.unknown)))
            return false;
        const uint32_t bits = operation(&fpu, x.bits, y.bits);
        lanes[i] = tc_word_known(effect == TC_ROUNDS_TO_HALF ? tc_f32_to_f16(&fpu, bits) : bits);
    }
    if (!TC_LIKELY(!fpu.met && !(effect == TC_ROUNDS_TO_HALF && tc_fpu_is_stochastic(core))))
        return false;
    tc_lanes_put(core, op, &fpu, lanes, count, width);
    return true;
}

#define TC_UNARY(name, ...) TC_INSTRUCTION(name, tc_lanes_unary, __VA_ARGS__)
#define TC_BINARY(name, ...) TC_QUICK_INSTRUCTION(name, tc_lanes_binary, __VA_ARGS__)

#endif

/* One step of the chains of units that AMP and SLIC instructions share (section 2.10.11 of the ISA
 * manual).
 *
 * A set is a chain of four engines, each of two units. Unit u adds a product to something, and
 * keeps the sum in accumulator 2u. Partial sums enter at the last engine that is enabled, move
 * down by an engine at a time, and leave from the first. The instructions differ in their types,
 * and in the route that they give each set. */
#ifndef TC_ISA_INSTRUCTIONS_CHAIN_H
#define TC_ISA_INSTRUCTIONS_CHAIN_H

#include "engine/isa/instructions/accumulator.h"
#include "engine/isa/instructions/dot.h"
#include "engine/isa/instructions/narrow.h"
#include "engine/isa/instructions/weights.h"

#include <tilecheck/amp_flags.h>

enum { TC_SETS = 2, TC_SET_ACCUMULATORS = 2 * TC_SET_UNITS };

/* Where a unit finds a value, counted from its even accumulator. */
typedef enum { TC_OWN_EVEN = 0, TC_OWN_ODD = 1, TC_NEXT_EVEN = 4, TC_NEXT_ODD = 5 } tc_chain_slot;

typedef struct {
    tc_chain_slot addend; /* what it adds its product to */
    tc_chain_slot odd;    /* what its odd accumulator becomes */
    tc_chain_slot output; /* what the first engine gives */
} tc_chain_route;

/* `position` is the vector of weights that the set uses, or for floats the word. */
typedef tc_chain_route tc_chain_router(unsigned position, bool is_float);

/* What sets AMP and SLIC apart. */
typedef struct {
    tc_chain_router *router;
    unsigned n_phases;                  /* for floats */
    unsigned narrow_flags, float_flags; /* their kinds in amp_flags.h */
} tc_chain_style;

/* The widths of the operands' lanes. */
typedef struct {
    unsigned input, partial, output;
    unsigned n_sets;
} tc_chain_types;

typedef struct {
    unsigned n_units; /* that are enabled, in each set */
    unsigned positions[TC_SETS];
    tc_chain_route routes[TC_SETS];
    tc_word partials[TC_SETS][2];
    tc_terms terms;
    unsigned n_results;
    unsigned result_slots[TC_RESULT_LANES_MAX]; /* their accumulators */
} tc_chain_step;

TC_COLD void tc_chain_refuse_flags(tc_core *core, const tc_op *op, unsigned kind);
TC_COLD void tc_chain_note_stochastic(tc_core *core);
/* tc_chain_advance, with fewer than four engines. */
void tc_chain_advance_some(tc_core *core, const tc_chain_step *step, unsigned n_sets);
/* Takes the step for the accumulators' unknown bits and their origins. It sets the core's implicit
 * origin, and gives an origin for each register of the result. */
TC_COLD void tc_chain_trace(tc_core *core, const tc_op *op, tc_chain_types types,
                            const tc_chain_step *step, tc_unknown_origin results[2]);

/* Floats go in and out of the two sets by turns. The second set is a phase behind, so it gets the
 * last instruction's input from $TAS. */
TC_ALWAYS_INLINE void tc_chain_multiply_floats(tc_core *core, const tc_op *op, tc_fpu *fpu,
                                               unsigned n_sets, tc_chain_step *step)
{
    const tc_common_state *common = &core->tile->common;
    TC_EACH_LANE (set, n_sets) {
        const tc_word input = set ? core->csrs[TC_CSR_TAS] : tc_get_part(core, op, 1, 0);
        const unsigned column = step->positions[set] / 2, part = step->positions[set] % 2;
        tc_weights_use(core, op, column, set, step->n_units);
        for (unsigned i = 0, unit = set * TC_SET_UNITS; i < TC_SET_UNITS; i++, unit++) {
            const tc_word weight = tc_weight_word(common, unit * TC_WEIGHT_COLUMNS + column, part);
            const tc_word term = i < step->n_units
                                     ? tc_lane_binary(fpu, tc_accumulator_product, input, weight)
                                     : tc_word_known(0);
            step->terms.bits[unit] = term.bits;
            step->terms.unknown_units |= term.unknown & UINT32_C(1) << unit;
        }
    }
    if (n_sets == TC_SETS) {
        const tc_word input = tc_get_part(core, op, 1, 0);
        core->csrs[TC_CSR_TAS] =
            (tc_word){tc_fp_flush(TC_F32, input.bits), input.unknown ? UINT32_MAX : 0};
    }
}

TC_ALWAYS_INLINE void tc_chain_multiply(tc_core *core, const tc_op *op, tc_fpu *fpu,
                                        tc_chain_types types, tc_chain_step *step)
{
    step->terms.unknown_units = 0;
    if (types.input == TC_F32) {
        tc_chain_multiply_floats(core, op, fpu, types.n_sets, step);
        return;
    }
    uint32_t active = 0;
    TC_EACH_LANE (set, types.n_sets) {
        tc_weights_use(core, op, step->positions[0], set, step->n_units);
        active |= ((UINT32_C(1) << step->n_units) - 1) << set * TC_SET_UNITS;
    }
    tc_dots *const dots = types.input == TC_F8 ? tc_dots_of_quarters_twice
                          : types.n_sets == 1  ? tc_dots_of_halves
                                               : tc_dots_of_halves_twice;
    dots(core, op, fpu, step->positions[0], active, &step->terms);
}

typedef uint32_t tc_four_words __attribute__((vector_size(16)));
typedef float tc_four_floats __attribute__((vector_size(16)));

TC_ALWAYS_INLINE tc_four_words tc_four_flush(tc_four_words x)
{
    return x & ((tc_four_words)((x & tc_fp_infinity(TC_F32)) != 0) | tc_fp_sign(TC_F32));
}

/* tc_f32_add without its flags, on four lanes at once. `terms` are already flushed. */
TC_ALWAYS_INLINE tc_four_words tc_four_add(tc_four_words addends, tc_four_words terms)
{
    const tc_four_words sums =
        (tc_four_words)((tc_four_floats)tc_four_flush(addends) + (tc_four_floats)terms);
    const tc_four_words nans =
        (tc_four_words)((sums & ~tc_fp_sign(TC_F32)) > tc_fp_infinity(TC_F32));
    return (tc_four_flush(sums) & ~nans) | (nans & (uint32_t)TC_FLOAT_NAN);
}

/* What a unit finds in a slot. The last engine's next is the partial sums. */
TC_ALWAYS_INLINE tc_word tc_chain_find(const tc_core *core, const tc_chain_step *step,
                                       unsigned n_units, unsigned unit, tc_chain_slot slot)
{
    return unit % TC_SET_UNITS >= n_units - 2 && slot > TC_OWN_ODD
               ? step->partials[unit / TC_SET_UNITS][unit % 2]
               : core->accumulators[2 * unit + slot];
}

/* Takes the step for the values. Each unit reads only from itself and from those after it, so they
 * can be updated in order. */
TC_ALWAYS_INLINE void tc_chain_advance(tc_core *core, const tc_chain_step *step, unsigned n_sets,
                                       unsigned n_units)
{
    TC_EACH_LANE (quad, n_sets * TC_SET_UNITS / 4) {
        const tc_chain_route route = step->routes[4 * quad / TC_SET_UNITS];
        tc_four_words addends = {0}, terms;
        memcpy(&terms, &step->terms.bits[(size_t)4 * quad], sizeof terms);
        TC_EACH_LANE (i, 4)
            addends[i] = tc_chain_find(core, step, n_units, 4 * quad + i, route.addend).bits;
        const tc_four_words sums = tc_four_add(addends, terms);
        TC_EACH_LANE (i, 4) {
            const unsigned unit = 4 * quad + i;
            if (unit % TC_SET_UNITS >= n_units)
                continue;
            tc_word *own = &core->accumulators[(size_t)2 * unit];
            own[1].bits = tc_chain_find(core, step, n_units, unit, route.odd).bits;
            own[0].bits = sums[i];
        }
    }
}

/* The second set's position for floats wraps within `n_phases`. */
TC_ALWAYS_INLINE void tc_chain_plan(const tc_core *core, const tc_op *op, tc_fpu *fpu,
                                    tc_chain_types types, tc_chain_router *router,
                                    unsigned n_phases, tc_chain_step *step)
{
    const bool is_float = types.input == TC_F32;
    const unsigned position = op->numbers[3] % 8;
    step->n_units = 2 * (op->numbers[3] / 16 % 4 + 1);
    step->n_results = is_float ? 2 : 2 * types.n_sets;
    TC_EACH_LANE (set, types.n_sets) {
        const unsigned lag = is_float ? set : 0;
        step->positions[set] = position - position % n_phases + (position - lag) % n_phases;
        step->routes[set] = router(step->positions[set], is_float);
        TC_EACH_LANE (i, 2)
            step->partials[set][i] =
                tc_accumulator_take(fpu, core, op, 2, types.partial, is_float ? i : 2 * set + i);
    }
    TC_EACH_LANE (i, step->n_results) {
        const unsigned set = is_float ? position % types.n_sets : i / 2;
        step->result_slots[i] = set * TC_SET_ACCUMULATORS + 2 * (i % 2) + step->routes[set].output;
    }
}

TC_ALWAYS_INLINE bool tc_chain_holds_unknown(const tc_core *core, unsigned n_sets)
{
    tc_four_words all = {0};
    TC_EACH_LANE (unit, n_sets * TC_SET_UNITS) {
        tc_four_words both;
        memcpy(&both, &core->accumulators[(size_t)2 * unit], sizeof both);
        all |= both;
    }
    tc_word words[2];
    memcpy(words, &all, sizeof words);
    return words[0].unknown | words[1].unknown;
}

TC_ALWAYS_INLINE void tc_chain_run(tc_core *core, const tc_op *op, tc_chain_style style,
                                   unsigned input, unsigned partial, unsigned output,
                                   unsigned n_sets)
{
    const tc_chain_types types = {input, partial, output, n_sets};
    const unsigned kind = input == TC_F32 ? style.float_flags : style.narrow_flags;
    const uint32_t fields = TC_AMP_FLAGS(0, 4, input == TC_F32 ? 7 : 3);
    if ((op->numbers[3] & ~fields) != TC_AMP_FLAGS(kind, 1, 0)) {
        tc_chain_refuse_flags(core, op, kind);
        return;
    }
    tc_fpu fpu = tc_fpu_start(core);
    tc_chain_step step;
    tc_chain_plan(core, op, &fpu, types, style.router, style.n_phases, &step);
    const unsigned n_results = step.n_results;
    tc_word results[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, n_results)
        results[i] = core->accumulators[step.result_slots[i]];
    tc_chain_multiply(core, op, &fpu, types, &step);

    const bool unknown = fpu.met & TC_MET_UNKNOWN || tc_chain_holds_unknown(core, n_sets);
    tc_unknown_origin origins[2];
    if (unknown)
        tc_chain_trace(core, op, types, &step, origins);
    if (TC_LIKELY(step.n_units == TC_SET_UNITS)) /* a constant count makes straight code */
        tc_chain_advance(core, &step, n_sets, TC_SET_UNITS);
    else
        tc_chain_advance_some(core, &step, n_sets);
    if (output == TC_F16 && tc_fpu_is_stochastic(core))
        tc_chain_note_stochastic(core);
    tc_accumulators_put(core, op, &fpu, results, n_results, output);
    if (unknown) {
        memcpy(&core->origins[op->to[0]], origins, n_results * output / 32 * sizeof *origins);
        core->implicit_origin = (tc_unknown_origin){0};
    }
}

/* A row. The numbers are the registers of the result, the input and the partial sums. */
/* clang-format off */
#define TC_CHAIN_FORM(name, result, input, partials, devices, meaning)     \
    {#name, {TC_A_OUT(result), TC_A(input), TC_A(partials), TC_FLAGS},     \
     TC_ON_WORKER | TC_AUX | (devices), 1, name, meaning}
/* clang-format on */

#endif

/* Instructions that work on the accumulators. Lane i of a vector has accumulator 2i.
 *
 * Only the operands can raise a flag on the way in. An overflow is found when an accumulator is
 * read out, so an unknown accumulator can trap then and only then, even if the result is thrown
 * away. */
#include "engine/isa/instructions/accumulator.h"

enum { SET_SIZE = TC_ACCUMULATORS / 2 };

TC_ALWAYS_INLINE tc_word *accumulator(tc_core *core, size_t lane)
{
    return &core->accumulators[2 * lane];
}

TC_ALWAYS_INLINE void accumulate(tc_core *core, size_t lane, tc_word term)
{
    *accumulator(core, lane) = tc_accumulator_add(*accumulator(core, lane), term);
}

typedef enum { VALUES, MAGNITUDES, SQUARES } term_kind;

TC_ALWAYS_INLINE void add_terms(tc_core *core, const tc_op *op, term_kind kind, unsigned count,
                                unsigned width)
{
    tc_fpu fpu = {0};
    TC_EACH_LANE (i, count) {
        tc_word term = tc_accumulator_take(&fpu, core, op, 0, width, i);
        if (kind == SQUARES)
            term = tc_lane_binary(&fpu, tc_accumulator_product, term, term);
        if (kind == MAGNITUDES) {
            term.bits = tc_fp_abs(TC_F32, term.bits);
            accumulator(core, i)->bits = tc_fp_abs(TC_F32, accumulator(core, i)->bits);
        }
        accumulate(core, i, term);
    }
    tc_fpu_finish(core, op, &fpu);
}

TC_INSTRUCTION(f32v4acc, add_terms, VALUES, 4, TC_F32)
TC_INSTRUCTION(f16v4acc, add_terms, VALUES, 4, TC_F16)
TC_INSTRUCTION(f16v8acc, add_terms, VALUES, 8, TC_F16)
TC_INSTRUCTION(f32v4absacc, add_terms, MAGNITUDES, 4, TC_F32)
TC_INSTRUCTION(f16v4absacc, add_terms, MAGNITUDES, 4, TC_F16)
TC_INSTRUCTION(f16v8absacc, add_terms, MAGNITUDES, 8, TC_F16)
TC_INSTRUCTION(f32v4sqacc, add_terms, SQUARES, 4, TC_F32)
TC_INSTRUCTION(f16v8sqacc, add_terms, SQUARES, 8, TC_F16)

TC_ALWAYS_INLINE void add_products(tc_core *core, const tc_op *op, tc_binary *multiply,
                                   unsigned count)
{
    tc_fpu fpu = {0};
    TC_EACH_LANE (i, count) {
        const tc_word x = tc_get_part(core, op, 0, i), y = tc_get_part(core, op, 1, i);
        accumulate(core, i, tc_lane_binary(&fpu, multiply, x, y));
    }
    tc_fpu_finish(core, op, &fpu);
}

TC_INSTRUCTION(f32mac, add_products, tc_accumulator_product, 1)
TC_INSTRUCTION(f32v2mac, add_products, tc_accumulator_product, 2)
TC_INSTRUCTION(f16v2cmac, add_products, tc_f16_dot, 1)
TC_INSTRUCTION(f16v4cmac, add_products, tc_f16_dot, 2)

static void f32v2aop(tc_core *core, const tc_op *op)
{
    tc_fpu fpu = {0};
    TC_EACH_LANE (i, 4) {
        const tc_word x = tc_get_part(core, op, 0, i % 2), y = tc_get_part(core, op, 1, i / 2);
        accumulate(core, i, tc_lane_binary(&fpu, tc_accumulator_product, x, y));
    }
    tc_fpu_finish(core, op, &fpu);
}

static void f32v2axpy(tc_core *core, const tc_op *op)
{
    tc_fpu fpu = {0};
    tc_word previous[2];
    TC_EACH_LANE (i, 2) {
        const tc_word scaled = tc_lane_binary(&fpu, tc_accumulator_product, core->csrs[TC_CSR_TAS],
                                              tc_get_part(core, op, 1, i));
        previous[i] = *accumulator(core, i);
        *accumulator(core, i) =
            tc_accumulator_add(scaled, tc_accumulator_take(&fpu, core, op, 2, TC_F32, i));
    }
    tc_accumulators_put(core, op, &fpu, previous, 2, TC_F32);
}

TC_ALWAYS_INLINE void read_halves(tc_core *core, const tc_op *op, bool then_mix)
{
    tc_fpu fpu = tc_fpu_start(core);
    tc_word previous[4];
    TC_EACH_LANE (i, 4) {
        previous[i] = *accumulator(core, i);
        if (then_mix) {
            const tc_word pair = tc_lane_pair(tc_lane_get(core, op, 1, TC_F16, i),
                                              tc_lane_get(core, op, 2, TC_F16, i));
            *accumulator(core, i) = tc_lane_binary(&fpu, tc_f16_dot, core->csrs[TC_CSR_TAS], pair);
        }
    }
    tc_accumulators_put(core, op, &fpu, previous, 4, TC_F16);
}

TC_INSTRUCTION(f16v4gacc, read_halves, false)
TC_INSTRUCTION(f16v4mix, read_halves, true)

/* A chain is every fourth accumulator of a set. Bit 0 of the number chooses the odd chains. */
TC_ALWAYS_INLINE void shift_chains(tc_core *core, const tc_op *op, unsigned width)
{
    const uint32_t choice = op->numbers[2];
    tc_fpu fpu = tc_fpu_start(core);
    fpu.met = choice > 1 ? TC_MET_SECOND_SET : 0;
    tc_word heads[2];
    TC_EACH_LANE (i, 2) {
        tc_word *chain = accumulator(core, i) + (choice & 1) + (choice & 2 ? SET_SIZE : 0);
        heads[i] = chain[0];
        chain[0] = chain[4];
        chain[4] = chain[8];
        chain[8] = chain[12];
        chain[12] = tc_accumulator_take(&fpu, core, op, 1, width, i);
    }
    tc_accumulators_put(core, op, &fpu, heads, 2, width);
}

TC_INSTRUCTION(f32v2gina, shift_chains, TC_F32)
TC_INSTRUCTION(f16v2gina, shift_chains, TC_F16)

/* This and the next move bits without reading them as numbers. */
static void f16v4istacc(tc_core *core, const tc_op *op)
{
    tc_word *held = core->accumulators;
    const size_t phase = op->numbers[3] & 1;
    const tc_word first = held[1], second = held[3];
    if (phase == 0) {
        held[1] = held[5];
        held[3] = held[7];
    }
    TC_EACH_LANE (i, 4)
        *accumulator(core, 2 * (size_t)i + phase) =
            tc_lane_pair(tc_lane_get(core, op, 1, TC_F16, i), tc_lane_get(core, op, 2, TC_F16, i));
    tc_put_part(core, op, 0, 0, first);
    tc_put_part(core, op, 0, 1, second);
}

static void f16v4stacc(tc_core *core, const tc_op *op)
{
    tc_word *held = core->accumulators;
    const size_t phase = op->numbers[1] & 1;
    tc_put_part(core, op, 0, 0, held[phase]);
    tc_put_part(core, op, 0, 1, held[phase + 2]);
    /* The odd chains are filled from the even ones in phase 0, and advance in phase 1. */
    for (size_t odd = 1; odd <= (phase ? 7 : 11); odd += 2)
        held[odd] = held[odd + 3 + phase];
}

static const tc_form forms[] = {
    TC_FLOAT_FORM(f32v4acc, 1, "Adds 4 floats to accumulators 0, 2, 4 and 6.", TC_A(4)),
    TC_FLOAT_FORM(f16v4acc, 1, "Adds 4 halves to accumulators 0, 2, 4 and 6.", TC_A(2)),
    TC_FLOAT_FORM(f16v8acc, 1, "Adds 8 halves to the even accumulators from 0 to 14.", TC_A(4)),
    TC_FLOAT_FORM(f32v4absacc, 1, "Like `f32v4acc`, with the magnitudes of both terms.", TC_A(4)),
    TC_FLOAT_FORM(f16v4absacc, 1, "Like `f16v4acc`, with the magnitudes of both terms.", TC_A(2)),
    TC_FLOAT_FORM(f16v8absacc, 1, "Like `f16v8acc`, with the magnitudes of both terms.", TC_A(4)),
    TC_FLOAT_FORM(f32v4sqacc, 1, "Like `f32v4acc`, with the squares of the floats.", TC_A(4)),
    TC_FLOAT_FORM(f16v8sqacc, 1, "Like `f16v8acc`, with the squares of the halves.", TC_A(4)),
    TC_FLOAT_FORM(f32mac, 1, "Adds the rounded product of two floats to accumulator 0.", TC_A(1),
                  TC_A(1)),
    TC_FLOAT_FORM(f32v2mac, 1, "Adds the rounded products of 2 lanes to accumulators 0 and 2.",
                  TC_A(2), TC_A(2)),
    TC_FLOAT_FORM(f32v2aop, 1,
                  "Adds the outer product of two pairs of floats to accumulators 0, 2, 4 and 6.",
                  TC_A(2), TC_A(2), TC_ZIMM(8)),
    TC_FLOAT_FORM(f16v2cmac, 1, "Adds the dot product of two pairs of halves to accumulator 0.",
                  TC_A(1), TC_A(1)),
    TC_FLOAT_FORM(f16v4cmac, 1,
                  "Like `f16v2cmac`, and adds the upper pairs' dot product to accumulator 2.",
                  TC_A(2), TC_A(2)),
    TC_FLOAT_FORM(f32v2axpy, 1,
                  "Gives accumulators 0 and 2, and sets them to `$TAS` times the first source plus "
                  "the second.",
                  TC_A_OUT(2), TC_A(2), TC_A(2)),
    TC_FLOAT_FORM(f16v4mix, 1,
                  "Like `f16v4gacc`, and then sets those accumulators to the lower half of `$TAS` "
                  "times the first source plus its upper half times the second.",
                  TC_A_OUT(2), TC_A(2), TC_A(2)),
    TC_FLOAT_FORM(f16v4gacc, 1, "Gives accumulators 0, 2, 4 and 6 as halves.", TC_A_OUT(2)),
    TC_FLOAT_FORM(
        f32v2gina, 1,
        "Gives accumulators 0 and 2, moves the even ones up to 14 down by four, and puts "
        "the source in 12 and 14. Bit 0 of the number adds 1 to these, and bit 1 adds 16.",
        TC_A_OUT(2), TC_A(2), TC_ZIMM(12)),
    TC_FLOAT_FORM(f16v2gina, 1, "Like `f32v2gina`, but it gives and takes halves.", TC_A_OUT(1),
                  TC_A(1), TC_ZIMM(12)),
    TC_FLOAT_FORM(f16v4istacc, 1,
                  "Puts two rows of a 4 by 4 block of halves into the accumulators, and gives the "
                  "last block's third or fourth column. The number is the phase, 0 or 1.",
                  TC_A_OUT(2), TC_A(2), TC_A(2), TC_ZIMM(6)),
    TC_FLOAT_FORM(f16v4stacc, 1,
                  "Gives the first column of that block in phase 0, and the next in phase 1.",
                  TC_A_OUT(2), TC_ZIMM(8)),
};

const tc_form_family tc_accumulator_forms = {"Accumulators", TC_COUNT(forms), forms};

/* Instructions that draw random numbers. None of them raises a flag. */
#include "engine/isa/core/generator.h"
#include "engine/isa/instructions/lanes.h"

TC_ALWAYS_INLINE void draw_uniform(tc_core *core, const tc_op *op, unsigned n_words)
{
    const uint64_t bits = tc_generator_draw(core).first;
    tc_generator_record_use(core, op, TC_CHANCE_DRAWN);
    TC_EACH_LANE (i, n_words)
        tc_put_part(core, op, 0, i, tc_word_known((uint32_t)(bits >> 32 * i)));
}

TC_INSTRUCTION(urand32, draw_uniform, 1)
TC_INSTRUCTION(urand64, draw_uniform, 2)

TC_ALWAYS_INLINE void draw_gaussian(tc_core *core, const tc_op *op, unsigned width)
{
    const tc_draw draw = tc_generator_draw(core);
    tc_generator_record_use(core, op, TC_CHANCE_DRAWN);
    tc_fpu fpu = {0};
    tc_word lanes[2];
    TC_EACH_LANE (i, 2) {
        const uint32_t sum = tc_f32_bits(tc_prng_gaussian(i ? draw.second : draw.first));
        lanes[i] = tc_word_known(width == TC_F16 ? tc_f32_to_f16(&fpu, sum) : sum);
    }
    tc_lanes_put(core, op, &fpu, lanes, 2, width);
}

TC_INSTRUCTION(f16v2grand, draw_gaussian, TC_F16)
TC_INSTRUCTION(f32v2grand, draw_gaussian, TC_F32)

/* A lane is kept if 16 random bits are less than a number of 17. */
TC_ALWAYS_INLINE void mask_lanes(tc_core *core, const tc_op *op, unsigned count, unsigned width)
{
    const uint64_t bits = tc_generator_draw(core).first;
    const tc_word odds = tc_word_mask(tc_get(core, op, 2), 0x1ffff);
    if (tc_word_most(odds) > 0 && tc_word_least(odds) <= 0xffff)
        tc_generator_record_use(core, op, TC_CHANCE_DRAWN);
    tc_word lanes[TC_RESULT_LANES_MAX];
    TC_EACH_LANE (i, count) {
        const uint32_t drawn = bits >> width * i & 0xffff;
        const bool is_in_doubt = drawn >= tc_word_least(odds) && drawn < tc_word_most(odds);
        const tc_word mask = {drawn < odds.bits ? UINT32_MAX : 0, is_in_doubt ? UINT32_MAX : 0};
        lanes[i] = tc_word_and(tc_lane_get(core, op, 1, width, i), mask);
    }
    tc_lanes_put(core, op, &(tc_fpu){0}, lanes, count, width);
}

TC_INSTRUCTION(f16v4rmask, mask_lanes, 4, TC_F16)
TC_INSTRUCTION(f32v2rmask, mask_lanes, 2, TC_F32)

static const tc_form forms[] = {
    TC_FLOAT_FORM(urand32, 1, "Gives 32 random bits.", TC_A_OUT(1)),
    TC_FLOAT_FORM(urand64, 1, "Gives 64 random bits.", TC_A_OUT(2)),
    TC_FLOAT_FORM(f32v2grand, 1,
                  "Gives 2 floats from a nearly normal distribution, in steps of 1/32 from -5.8125 "
                  "to 5.8125.",
                  TC_A_OUT(2)),
    TC_FLOAT_FORM(f16v2grand, 1, "Like `f32v2grand`, but it gives halves.", TC_A_OUT(1)),
    TC_FLOAT_FORM(f32v2rmask, 1,
                  "Keeps each of 2 floats, or else makes it zero. The chance of keeping it is the "
                  "low 17 bits of the last register over 65,536.",
                  TC_A_OUT(2), TC_A(2), TC_A(1)),
    TC_FLOAT_FORM(f16v4rmask, 1, "Like `f32v2rmask`, for 4 halves.", TC_A_OUT(2), TC_A(2), TC_A(1)),
};

const tc_form_family tc_random_forms = {"Random numbers", TC_COUNT(forms), forms};

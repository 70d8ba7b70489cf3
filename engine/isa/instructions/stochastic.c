/* Adds random bits below a result's last digit, and then cuts those places off. */
#include "engine/isa/instructions/stochastic.h"

#include "engine/isa/core/generator.h"

enum { FLOAT_DIGITS = 23, FLOAT_BIAS = 127 };

/* `noise` has 24 bits, which line up with the float's significand. */
static uint32_t round_with(uint32_t noise, uint32_t x, const tc_narrow_format *format)
{
    const uint32_t code = tc_fp_abs(TC_F32, x), sign = x ^ code;
    if (code >= tc_f32_bits(0x1p16F)) /* beyond every format, or not a number */
        return x;
    const int exponent = (int)(code >> FLOAT_DIGITS) - FLOAT_BIAS;
    const int n_cut = FLOAT_DIGITS - format->digits + TC_MAX(format->min_exponent - exponent, 0);
    if (n_cut > FLOAT_DIGITS + 1)
        return sign;
    const uint32_t cut = (UINT32_C(1) << n_cut) - 1;
    if (n_cut <= FLOAT_DIGITS)
        return sign | ((code + (noise & cut)) & ~cut);
    /* The leading 1 is cut off too, so only a carry is left: the least subnormal. */
    const uint32_t one = tc_fp_smallest_normal(TC_F32), power = code & tc_fp_infinity(TC_F32);
    return sign | (one + (code - power) + noise > cut ? power + one : 0);
}

/* Returns whether any other noise could have given another value. */
static bool round_lane(uint32_t noise, tc_word *lane, const tc_narrow_format *format)
{
    const uint32_t x = lane->bits;
    lane->bits = round_with(noise, x, format);
    return !lane->unknown && round_with(0, x, format) != round_with(0xffffff, x, format);
}

void tc_stochastic_round_for_half(tc_core *core, const tc_op *op, tc_word *floats, unsigned count)
{
    const tc_draw draw = tc_generator_draw(core);
    bool is_by_chance = false;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t noise = (draw.first >> 16 * i & 0xffff) | (draw.second >> 8 * i & 0xff)
                                                                     << 16;
        is_by_chance |= round_lane((uint32_t)noise, &floats[i], &tc_narrow_half);
    }
    if (is_by_chance)
        tc_generator_record_use(core, op, TC_CHANCE_ROUNDED);
}

void tc_stochastic_round_for_quarter(tc_core *core, const tc_op *op, tc_word *floats,
                                     unsigned count, const tc_narrow_format *format)
{
    const tc_draw draw = tc_generator_draw(core);
    bool is_by_chance = false;
    for (unsigned i = 0; i < count; i++) {
        /* These 11 bits line up with a half's significand. */
        const uint64_t noise = (draw.first >> 8 * i & 0xff) | (draw.second >> 8 * i & 7) << 8;
        is_by_chance |= round_lane((uint32_t)noise << TC_EXTRA_DIGITS, &floats[i], format);
    }
    if (is_by_chance)
        tc_generator_record_use(core, op, TC_CHANCE_ROUNDED);
}

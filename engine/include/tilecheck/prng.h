/* A worker's random number generator, xoroshiro128aox (section 2.14 of the ISA manual). With it, a
 * reference in C or C++ can draw the same numbers as the assembly that it judges. */
#ifndef TILECHECK_PRNG_H
#define TILECHECK_PRNG_H

#include <stdint.h>

typedef struct {
    uint64_t low;  /* $PRNG_0_1 above $PRNG_0_0 */
    uint64_t high; /* $PRNG_1_1 above $PRNG_1_0 */
} tc_prng;

/* Every instruction that uses the generator takes two steps, and has the outputs of both. */
typedef struct {
    uint64_t first, second;
} tc_draw;

static inline uint64_t tc_prng_rotate(uint64_t x, unsigned count)
{
    return x << count | x >> (64 - count);
}

static inline uint64_t tc_prng_step(tc_prng *state)
{
    const uint64_t differing = state->low ^ state->high, common = state->low & state->high;
    state->low = tc_prng_rotate(state->low, 55) ^ differing ^ differing << 14;
    state->high = tc_prng_rotate(differing, 36);
    return differing ^ (tc_prng_rotate(common, 1) | tc_prng_rotate(common, 2));
}

static inline tc_draw tc_prng_draw(tc_prng *state)
{
    tc_draw draw;
    draw.first = tc_prng_step(state);
    draw.second = tc_prng_step(state);
    return draw;
}

/* The state after `value` is written to $PRNG_SEED. */
static inline tc_prng tc_prng_seed(uint32_t value)
{
    const uint64_t low = (uint64_t)~value << 32 | value;
    const tc_prng state = {low, tc_prng_rotate(low, 13)};
    return state;
}

/* The state that a worker has at the start of a case. poplibs' setSeed gives the same for the seed
 * {prng_seed, piece} and the modifier 0, so a card can be made to draw these numbers too. */
static inline tc_prng tc_prng_start(uint32_t prng_seed, uint32_t piece, uint32_t tile,
                                    uint32_t worker)
{
    tc_prng state = {(uint64_t)piece << 32 | prng_seed,
                     UINT64_C(0x55555555aaaaaaa0) ^ (tile << 4 | worker)};
    for (int i = 0; i < 15; i++)
        tc_prng_draw(&state);
    return state;
}

/* One lane of a `grand` instruction: twelve fields of 5 bits, less their mean, in 32nds. That is
 * exact even as a half. The manual's pseudo-code for floats lacks the brackets, but its text gives
 * both types this range. */
static inline float tc_prng_gaussian(uint64_t bits)
{
    int sum = 0;
    for (unsigned field = 0; field < 12; field++)
        sum += (int)(bits >> 5 * field & 31);
    return (float)(sum - 186) / 32;
}

#endif

/* The generator and the instructions that draw from it. The values come from tests/e2e/chance.py.
 */
#include "engine/isa/core/generator.h"
#include "engine/isa/core/tile_run.h"
#include "tests/unit/isa/examples.h"

#include <math.h>

#define STATE "PRNG_0_0=0x243f6a88 PRNG_0_1=0x85a308d3 PRNG_1_0=0x13198a2e PRNG_1_1=0x03707344 "
/* Its draw is 0x80137a173750dc96 and 0x0fc2600353d4300e. */
#define NEXT "PRNG_0_0=0xd74188df PRNG_0_1=0x7cf8f56b PRNG_1_0=0xe1a6db28 PRNG_1_1=0xbaac6606 "
#define LANES STATE "a0=0x7c01ffff a1=0x80017f81 "
#define MASK_FLOATS "f32v2rmask $a4:5, $a0:1, $a2"
#define MASK_HALVES "f16v4rmask $a4:5, $a0:1, $a2"
#define PUT_THREE "uput $PRNG_0_0, $a0; uput $PRNG_0_1, $a0; uput $PRNG_1_0, $a0;"

/* Setting a register in `before` does not count as seeding, so most of these have the note. */
static const tc_example draws[] = {
    {"urand32 $a4", STATE, NEXT "a4=0x3750dc96 note=yes cycles=1"},
    {"urand64 $a4:5", STATE, NEXT "a4=0x3750dc96 a5=0x80137a17 note=yes cycles=1"},
    {"urand64 $azeros", STATE, NEXT},
    {"urand32 $azero; urand64 $a4:5", STATE, "a4=0xb0e463c7 a5=0x35a54b62 note=yes"},
    {"f32v2grand $a4:5", STATE, NEXT "a4=0xbd000000 a5=0xbf8c0000 note=yes cycles=1"},
    {"f16v2grand $a4", STATE, NEXT "a4=0xbc60a800 note=yes cycles=1"},
    /* The ends of the range are -5.8125 and 5.8125. */
    {"f16v2grand $a4", "PRNG_0_0=0 PRNG_0_1=0 PRNG_1_0=0 PRNG_1_1=0", "a4=0xc5d0c5d0 note=yes"},
    {"f32v2grand $a4:5", "PRNG_0_0=-1 PRNG_0_1=-1 PRNG_1_0=0 PRNG_1_1=0",
     "a4=0x40ba0000 a5=0x40a70000 note=yes"},
};
TEST_EXAMPLES(draws)

/* The lanes hold NaNs and a subnormal, which are copied as they are. */
static const tc_example masks[] = {
    {MASK_FLOATS, LANES "a2=0x7a17", NEXT "a4=0 a5=0 note=yes cycles=1"},
    {MASK_FLOATS, LANES "a2=0x7a18", NEXT "a4=0 a5=0x80017f81 note=yes"},
    {MASK_FLOATS, LANES "a2=0xfffedc97", "a4=0x7c01ffff a5=0x80017f81 note=yes"},
    {MASK_HALVES, LANES "a2=0x3751", NEXT "a4=0x7c010000 a5=0 note=yes cycles=1"},
    {MASK_HALVES, LANES "a2=0x8013", "a4=0x7c010000 a5=0x00007f81 note=yes"},
    {MASK_HALVES, LANES "a2=0x8014", "a4=0x7c010000 a5=0x80017f81 note=yes"},
    /* Always and never owe nothing to the seed, but still take a draw. */
    {MASK_HALVES, LANES "a2=0x10000", NEXT "a4=0x7c01ffff a5=0x80017f81"},
    {MASK_HALVES, LANES "a2=0x20000", NEXT "a4=0 a5=0"},
    {MASK_HALVES, STATE "a2=0x3751", "a4=0x????0000 a5=0 note=yes"},
    {MASK_HALVES, STATE "a0=-1 a1=-1 a2=0x7???", "a4=0xffff0000 a5=0x0000???? note=yes"},
};
TEST_EXAMPLES(masks)

static const tc_example seeds[] = {
    {"urand64 $a4:5", "", "a4=0x9c175caa a5=0x449226c3 note=yes"},
    {"uput $PRNG_SEED, $a0; urand64 $a4:5", "a0=1", "a4=0x00003ff9 a5=0xffffbffe"},
    {PUT_THREE "uput $PRNG_1_1, $a0; urand32 $a4", "a0=0", "a4=0"},
    {PUT_THREE "urand32 $a4", "a0=0 PRNG_1_1=0", "a4=0 note=yes"},
    {PUT_THREE "urand32 $azero; uput $PRNG_1_1, $a0; urand32 $a4", "a0=0 PRNG_1_1=0",
     "a4=0 note=yes"},
    {"uget $a4, $PRNG_1_0", "", "a4=0x112628af note=yes"},
    {"uput $PRNG_1_0, $a0; uget $a4, $PRNG_1_0", "a0=7", "a4=7"},
    {"uput $PRNG_SEED, $a0; uget $a4, $PRNG_SEED", "a0=7", "a4=0"},
    {"uput $PRNG_0_1, $a0", "a0=0x0000000?", "a0=0 finding=uninitialised-read"},
};
TEST_EXAMPLES(seeds)

TEST(a_generator_starts_from_its_place_and_then_lasts)
{
    tc_tile_generators generators = {0};
    const tc_program program = {.prng_seed = 0xdeadbeef, .piece = 3};
    const tc_turn turn = {
        .program = &program, .vertex = &(tc_vertex){.tile = 1471}, .generators = &generators};
    static tc_tile_run tile;
    tile.turn = &turn;
    tc_core first = {.tile = &tile, .context.number = 5}, second = first;
    tc_generator_load(&first);
    const uint32_t expected[] = {0xfe1bb10e, 0xaaef6db0, 0x5920da61, 0xb45887b3};
    for (size_t i = 0; i < TC_COUNT(expected); i++)
        CHECK_EQUAL(first.csrs[TC_CSR_PRNG_0_0 + i].bits, expected[i]);

    tc_generator_put(&first, TC_CSR_PRNG_SEED, 1);
    tc_generator_save(&first);
    tc_generator_load(&second);
    CHECK_EQUAL(tc_generator_draw(&second).first, 0xffffbffe00003ff9);
    CHECK_EQUAL(second.preset_generator_words, 0);
}

/* The moments are the manual's. Each bound is about five standard errors. */
TEST(gaussians_have_the_moments_of_the_manual)
{
    enum { N = 100000 };
    tc_prng state = tc_prng_start(0, 0, 0, 0);
    double sum = 0, squares = 0, fourths = 0;
    for (int i = 0; i < N; i++) {
        const double x = tc_prng_gaussian(tc_prng_step(&state));
        sum += x;
        squares += x * x;
        fourths += x * x * x * x;
    }
    CHECK(fabs(sum / N) < 0.016);
    CHECK(fabs(squares / N - 1023.0 / 1024) < 0.022);
    CHECK(fabs(fourths * N / (squares * squares) - 5933.0 / 2046) < 0.07);
}

/* Stochastic rounding: its edges, and that it has no bias. The values with STATE come from
 * tests/e2e/chance.py. */
#include "engine/isa/instructions/stochastic.h"

#include "engine/isa/core/generator.h"
#include "engine/isa/instructions/float_math.h"
#include "tests/unit/isa/examples.h"

#include <math.h>

#define STATE "PRNG_0_0=0x243f6a88 PRNG_0_1=0x85a308d3 PRNG_1_0=0x13198a2e PRNG_1_1=0x03707344 "
#define ON "FP_CTL=0x80000 "
#define DREW "PRNG_0_0=0xd74188df "
/* The first lane's noise is then 0, or 0xfcffff. */
#define DOWN "PRNG_0_0=0 PRNG_0_1=0 PRNG_1_0=0 PRNG_1_1=0 "
#define UP "PRNG_0_0=-1 PRNG_0_1=-1 PRNG_1_0=0 PRNG_1_1=0 "
#define THIRDS "a0=0x3eaaaaab a1=0x3eaaaaab a2=0x3eaaaaab a3=0x3eaaaaab "
#define HELD "acc0=0x3eaaaaab acc2=0x3eaaaaab acc4=0x3eaaaaab acc6=0x3eaaaaab "
#define ONES "a0=0x3c003c00 a1=0x3c003c00 "
#define NARROW "f32tof16 $a4, $a0"
#define TWO(name) "f16v2" name " $a4, $a0, $a2"
#define FOUR(name) "f16v4" name " $a4:5, $a0:1, $a2:3"

static const tc_example instructions[] = {
    {NARROW, ON STATE THIRDS, DREW "a4=0x35563556 note=yes"},
    {"f32v2tof16 $a4, $a0:1", ON STATE THIRDS, DREW "a4=0x35563556 note=yes"},
    {"f32v4tof16 $a4:5, $a0:3", ON STATE THIRDS, DREW "a4=0x35563556 a5=0x35553556 note=yes"},
    {TWO("add"), ON STATE ONES "a2=0x10001000", DREW "a4=0x3c013c01 note=yes"},
    {TWO("absadd"), ON STATE ONES "a2=0x90009000", DREW "a4=0x3c013c01 note=yes"},
    {TWO("sub"), ON DOWN ONES "a2=0x0c000c00", "a4=0x3bff3bff note=yes"},
    {TWO("mul"), ON DOWN "a0=0x3c013c01 a2=0x3e003e00", "a4=0x3e013e01 note=yes"},
    {FOUR("add"), ON STATE ONES "a2=0x10001000 a3=0x10001000",
     DREW "a4=0x3c013c01 a5=0x3c003c01 note=yes"},
    {FOUR("absadd"), ON STATE ONES "a2=0x90009000 a3=0x90009000",
     DREW "a4=0x3c013c01 a5=0x3c003c01 note=yes"},
    {FOUR("sub"), ON STATE ONES "a2=0x0c000c00 a3=0x0c000c00",
     DREW "a4=0x3c003c00 a5=0x3bff3c00 note=yes"},
    {FOUR("mul"), ON STATE "a0=0x3c013c01 a1=0x3c013c01 a2=0x3e003e00 a3=0x3e003e00",
     DREW "a4=0x3e023e02 a5=0x3e013e02 note=yes"},
    {"f16v4gacc $a4:5", ON STATE HELD, DREW "a4=0x35563556 a5=0x35553556 note=yes"},
    {FOUR("mix"), ON STATE HELD ONES "a2=0 a3=0 TAS=0",
     DREW "a4=0x35563556 a5=0x35553556 acc0=0 acc2=0 acc4=0 acc6=0 note=yes"},
    {"f16v2gina $a4, $azero, 0", ON STATE HELD "acc8=0 acc10=0 acc12=0 acc14=0",
     DREW "a4=0x35563556 acc4=0 acc6=0 note=yes"},
    /* No draw is taken while it is off, or by an instruction that it does not act on. */
    {NARROW, STATE THIRDS, STATE "a4=0x35553555"},
    {"f32add $a4, $a0, $a2", ON STATE "a0=0x3f800000 a2=0x33800000", STATE "a4=0x3f800000"},
    {"f16v2sufromui $a4, $a0", ON STATE "a0=0xffff0000", STATE "a4=0x3800b800"},
};
TEST_EXAMPLES(instructions)

static const tc_example edges[] = {
    /* What is exact, unknown or not finite takes a draw all the same. */
    {NARROW, ON STATE "a0=0x3f800000", DREW "a4=0x3c003c00"},
    {NARROW, ON STATE, DREW "a4=0x????????"},
    {NARROW, ON STATE "a0=0x7fc00000", DREW "a4=0x7ece7ece"},
    {NARROW, ON STATE "a0=0xff800000", DREW "a4=0x7ece7ece FP_STS=1"},
    {NARROW, ON UP "a0=0x80000000", "a4=0x80008000"},
    {NARROW, ON UP "a0=0xbf800001", "a4=0xbc01bc01 note=yes"},
    {NARROW, ON DOWN "a0=0xbf801fff", "a4=0xbc00bc00 note=yes"},
    /* Half the least half is the least value that can rise. */
    {NARROW, ON UP "a0=0x33000000", "a4=0x00010001 note=yes"},
    {NARROW, ON UP "a0=0xb2ffffff", "a4=0x80008000"},
    {NARROW, ON DOWN "a0=0x337fffff", "a4=0 note=yes"},
    {NARROW, ON UP "a0=0x387fc001", "a4=0x04000400 note=yes"},
    /* Between 65504 and 65536, the noise decides whether it overflows. */
    {NARROW, ON DOWN "a0=0x477fffff", "a4=0x7bff7bff note=yes"},
    {NARROW, ON UP "a0=0x477fe001", "a4=0x7bff7bff FP_STS=4 note=yes"},
    {NARROW, "FP_CTL=0x180000 " UP "a0=0x477fe001", "a4=0x7ece7ece FP_STS=5 note=yes"},
    {NARROW, ON DOWN "a0=0x47800000", "a4=0x7bff7bff FP_STS=4"},
};
TEST_EXAMPLES(edges)

typedef struct {
    unsigned n_lanes; /* 4 for half, and 8 for quarter */
    int digits, min_exponent;
    float lower, upper; /* neighbours in that format */
} interval;

static void check_bias(const interval *it, float share)
{
    enum { N = 10000 };
    static tc_core core;
    const tc_op op = {.to = {TC_DISCARDED}}; /* so that there is no note to give */
    const tc_narrow_format format = {.digits = it->digits, .min_exponent = it->min_exponent};
    const float x = it->lower + share * (it->upper - it->lower);
    unsigned n_raised[8] = {0}, n_strays = 0;
    tc_generator_put(&core, TC_CSR_PRNG_SEED, tc_f32_bits(x));
    for (int i = 0; i < N; i++) {
        tc_word lanes[8];
        for (unsigned j = 0; j < it->n_lanes; j++)
            lanes[j] = (tc_word){tc_f32_bits(x), 0};
        if (it->n_lanes == 4)
            tc_stochastic_round_for_half(&core, &op, lanes, 4);
        else
            tc_stochastic_round_for_quarter(&core, &op, lanes, 8, &format);
        for (unsigned j = 0; j < it->n_lanes; j++) {
            const bool is_raised = lanes[j].bits == tc_f32_bits(it->upper);
            n_raised[j] += is_raised;
            n_strays += !is_raised && lanes[j].bits != tc_f32_bits(it->lower);
        }
    }
    CHECK_EQUAL(n_strays, 0);
    const float wanted = N * share, five_errors = 5 * sqrtf(wanted * (1 - share));
    for (unsigned j = 0; j < it->n_lanes; j++)
        CHECK_THAT(fabsf((float)n_raised[j] - wanted) < five_errors,
                   "%a rose %u times in %d in lane %u", (double)x, n_raised[j], N, j);
}

TEST(a_value_rises_as_often_as_its_distance_says)
{
    static const interval intervals[] = {
        {4, 10, -14, 1, 0x1.004p0F},
        {4, 10, -14, -0x1.ffcp14F, -0x1p15F},
        {4, 10, -14, 0x1p-24F, 0x1p-23F},
        {4, 10, -14, 0x3ffp-24F, 0x1p-14F},
        {8, 2, -15, 1, 1.25F},
        {8, 2, -15, -0x1p-17F, -0x1p-16F},
        {8, 3, -7, 224, 240},
        {8, 3, -7, 0x7p-10F, 0x1p-7F},
    };
    for (const interval *it = intervals; it < intervals + TC_COUNT(intervals); it++) {
        check_bias(it, 1.0F / 32);
        check_bias(it, 0.5F);
        check_bias(it, 0.875F);
    }
    check_bias(&(interval){4, 10, -14, 0, 0x1p-24F}, 0.625F);
    check_bias(&(interval){8, 3, -7, 0, 0x1p-10F}, 0.625F);
}

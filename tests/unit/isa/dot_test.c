/* The rounding of dot products, against the model in integers. A SLIC step with one engine leaves
 * its first unit's product in accumulator 0, since it adds it to a partial sum of -0. */
#include "tests/unit/isa/examples.h"
#include "tests/unit/isa/float_oracle.h"

#include "engine/support/hash.h"

#include <inttypes.h>

#define OF_HALVES "f16v4hihoslic $azero, $a0:1, $a2, 0x300"
#define OF_QUARTERS "f8v8hihov4slic $azeros, $a0:1, $a2:3, 0x300"
#define ZEROS "acc*=0 w*=0 a2=0x8000 a3=0 "

static const tc_example edges[] = {
    /* 2^24 + 1 is a tie, and 2^24 + 3 is another. */
    {OF_HALVES, ZEROS "a0=0x3c006c00 a1=0 w0=0x3c006c00", "acc0=0x4b800000 note=yes"},
    {OF_HALVES, ZEROS "a0=0x42006c00 a1=0 w0=0x3c006c00", "acc0=0x4b800002 note=yes"},
    /* A further 2^-48 breaks the first tie, although a double cannot hold it. */
    {OF_HALVES, ZEROS "a0=0x3c006c00 a1=1 w0=0x3c006c00 w1=1", "acc0=0x4b800001 note=yes"},
    {OF_HALVES, ZEROS "a0=0x42006c00 a1=1 w0=0x3c006c00 w1=0x8001", "acc0=0x4b800001 note=yes"},
    /* 65504^2 + 2^-48 - 65504^2 is exact, but not on the way. So is 2^24 + 1 - 2^24. */
    {OF_HALVES, ZEROS "a0=0x00017bff a1=0x7bff w0=0x00017bff w1=0xfbff",
     "acc0=0x27800000 note=yes"},
    {OF_HALVES, ZEROS "a0=0x3c006c00 a1=0x6c00 w0=0x3c006c00 w1=0xec00", "acc0=1. note=yes"},
    /* 2^23 + 1 - 2^22 is exact in any order, and so is 2^30 + 2^29 beside a unit that has 2^-9. */
    {OF_HALVES, ZEROS "a0=0x3c006c00 a1=0x6c00 w0=0x3c006800 w1=0xe400", "acc0=4194305."},
    {OF_HALVES, ZEROS "a0=0x78007800 a1=0 w0=0x74007800 w8=1", "acc0=0x4ec00000 acc2=0x3b000000"},
    /* An inexact sum in an engine that is not enabled gives no note. */
    {OF_HALVES, ZEROS "a0=0x3c006c00 a1=0 w16=0x3c006c00", "acc0=0"},
    {OF_HALVES, ZEROS "a0=0x80008000 a1=0x80008000", "acc0=0x80000000"},
    {OF_HALVES, ZEROS "a0=0xfbff8001 a1=0x80018001 w8=0x7bff0001",
     "acc0=0x80000000 acc2=0xcf7fc004 note=yes"},
    /* The least and the greatest sums of quarters: 2^-66, and 8 * 57344^2 * 2^31. */
    {OF_QUARTERS, ZEROS "a0=1 a1=0 w0=1 FP_SCL=32", "acc0=0x1e800000"},
    {OF_QUARTERS, ZEROS "a0=0x7f7f7f7f a1=0x7f7f7f7f w0=0x7f7f7f7f w1=0x7f7f7f7f FP_SCL=31",
     "acc0=0x60440000"},
};
TEST_EXAMPLES(edges)

static oracle_number read_quarter(uint64_t bits, bool is_f143)
{
    const int n_digits = is_f143 ? 3 : 2, bias = is_f143 ? 8 : 16;
    const int field = (int)(bits & 0x7f) >> n_digits;
    const uint64_t hidden = UINT64_C(1) << n_digits;
    return (oracle_number){.is_negative = bits & 0x80,
                           .digits = bits % hidden + (field ? hidden : 0),
                           .power = TC_MAX(field, 1) - bias - n_digits};
}

/* Finite lanes. `mask` can keep their exponents close, so that more sums are exact. */
static uint64_t draw(uint64_t seed, unsigned width, uint64_t mask)
{
    uint64_t bits = tc_hash_short(&seed, sizeof seed, 0) & mask;
    for (unsigned shift = 0; shift < 64; shift += width)
        if (width == 16 ? (bits >> shift & 0x7c00) == 0x7c00 : (bits >> shift & 0xff) == 0x80)
            bits ^= UINT64_C(1) << (shift + width - 2);
    return bits;
}

/* Returns whether the products' magnitudes add up to at most 2^24 times their lowest bit. */
static bool check_dot(uint64_t x, uint64_t w, unsigned width, unsigned formats, int scale)
{
    oracle_number sum = {.is_negative = true}, total = {0}, limit = {.digits = 1, .power = 99};
    for (unsigned shift = 0; shift < 64; shift += width) {
        oracle_number product = width == 16
                                    ? oracle_multiply(oracle_operand(16, x >> shift & 0xffff),
                                                      oracle_operand(16, w >> shift & 0xffff))
                                    : oracle_multiply(read_quarter(x >> shift, formats & 2),
                                                      read_quarter(w >> shift, formats & 1));
        sum = oracle_add(sum, product);
        product.is_negative = false;
        total = oracle_add(total, product);
        if (product.digits)
            limit.power =
                TC_MIN(limit.power, product.power + __builtin_ctzll((uint64_t)product.digits) + 24);
    }
    const bool fits = oracle_compare(total, limit) <= 0;
    sum.power += width == 16 ? 0 : scale;
    const oracle_result result = oracle_write(32, sum, false);
    char before[200], after[50];
    snprintf(before, sizeof before,
             ZEROS "a0=%" PRIu32 " a1=%" PRIu32 " w0=%" PRIu32 " w1=%" PRIu32
                   " FP_NFMT=%u FP_SCL=%d",
             (uint32_t)x, (uint32_t)(x >> 32), (uint32_t)w, (uint32_t)(w >> 32), formats,
             (scale + 64) % 64);
    snprintf(after, sizeof after, "acc0=%" PRIu32 "%s", result.bits, fits ? "" : " note=yes");
    tc_examples_check(&(tc_example){width == 16 ? OF_HALVES : OF_QUARTERS, before, after}, 1,
                      __FILE__, __LINE__);
    CHECK(result.is_exact || !fits);
    return fits;
}

TEST(a_dot_product_is_rounded_once_and_is_noted_unless_its_products_fit_a_float)
{
    for (unsigned width = 8; width <= 16; width += 8) {
        unsigned n_exact = 0;
        for (uint64_t i = 0; i < 256; i++) {
            const uint64_t mask = i % 3 ? UINT64_MAX : UINT64_C(0x8fff8fff8fff8fff);
            n_exact += check_dot(draw(2 * i, width, mask), draw(2 * i + 1, width, mask), width,
                                 i % 4, (int)(i / 4) - 32);
        }
        CHECK_THAT(n_exact > 10 && n_exact < 246, "%u sums are exact", n_exact);
    }
}

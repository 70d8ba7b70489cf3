#include "engine/ipu/guard.h"
#include "tests/unit/test.h"

enum { SIZE = 301 };

TEST(output_guards_differ_from_byte_to_byte_and_from_likely_strays)
{
    uint8_t bytes[SIZE];
    tc_guard_fill_side(bytes, SIZE, false, TC_FLOAT, TC_ROLE_OUT, 0);
    for (size_t i = 1; i < SIZE; i++)
        CHECK(bytes[i] != bytes[i - 1] && bytes[i] > 1 && bytes[i] != 0xff);
}

TEST(floating_inputs_are_surrounded_by_signalling_nans)
{
    static const struct {
        tc_type type;
        uint64_t exponent, quiet, mantissa;
    } rows[] = {{TC_HALF, 0x7c00, 0x200, 0x3ff}, {TC_FLOAT, 0x7f800000, 0x400000, 0x7fffff}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        uint8_t after[SIZE], before[SIZE];
        tc_guard_fill_side(after, SIZE, false, rows[i].type, TC_ROLE_IN, 0);
        tc_guard_fill_side(before, SIZE, true, rows[i].type, TC_ROLE_IN, 0);
        const uint8_t *const sides[] = {after, before + SIZE % 4};
        for (size_t j = 0; j < 2 * (SIZE / 4); j++) {
            const uint64_t bits = tc_element_get(rows[i].type, sides[j % 2], j / 2);
            CHECK_EQUAL(bits & (rows[i].exponent | rows[i].quiet), rows[i].exponent);
            CHECK(bits & rows[i].mantissa);
        }
    }
}

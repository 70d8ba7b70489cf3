#include "engine/numeric/plain_rounding.h"

#include "tests/unit/test.h"

TEST(ties_go_to_even_down_to_the_subnormals)
{
    static const double rows[][2] = {
        {2049, 2048},       {2051, 2052},           {-2049.01, -2050},
        {65519.9, 65504},   {0x1p-25, 0},           {0x1.01p-25, 0x1p-24},
        {0x3p-25, 0x1p-23}, {0x1.002p-14, 0x1p-14}, {0.1, 0x1.998p-4}};
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_THAT(tc_plain_half_round(rows[i][0], true) == rows[i][1], "%a", rows[i][0]);
    CHECK(signbit(tc_plain_half_round(-0x1p-30, true)));
}

TEST(nothing_becomes_an_infinity)
{
    CHECK(isnan(tc_plain_half_round(65520, true)));
    CHECK(tc_plain_half_round(-65520, false) == -65504);
    CHECK(isnan(tc_plain_half_round(INFINITY, false)));
}

TEST(a_float_is_flushed_after_it_is_rounded)
{
    CHECK(tc_plain_float_round(0x1.fffffep-127, false) == 0x1p-126);
    CHECK(tc_plain_float_round(0x1.fffffcp-127, false) == 0);
    CHECK(signbit(tc_plain_float_round(-0x1p-127, false)));
    CHECK(tc_plain_float_round(0x1p-127, true) == 0x1p-127);
}

#include "codelets/cast/cast.h"

#include "tests/unit/numeric/pairs.h"

static void check_reference(tc_conversion how, tc_fp_mode mode, const void *src, size_t n_elems)
{
    static uint64_t dst[PAIR_INPUTS];
    tc_cast_reference(dst, src, n_elems, how, mode);
    check_against_scalar(dst, src, n_elems, how, mode);
}

TEST(the_reference_and_the_model_agree_on_every_pair)
{
    for_each_pair(check_reference);
}

TEST(cycles_follow_upstreams_estimates)
{
    static const uint64_t rows[] = {25, 12, 21};
    static const struct {
        uint8_t from, to;
        uint64_t cycles[3];
    } table[] = {{TC_FLOAT, TC_HALF, {40, 270, 133}},
                 {TC_HALF, TC_CHAR, {126, 366, 325}},
                 {TC_INT, TC_FLOAT, {74, 294, 211}},
                 {TC_INT, TC_LONGLONG, {133, 288, 337}}};
    for (size_t i = 0; i < TC_COUNT(table); i++)
        for (tc_cast_vertex vertex = 0; vertex <= TC_CAST_2D; vertex++)
            CHECK_EQUAL(tc_cast_cycles(vertex, (tc_conversion){table[i].from, table[i].to, 0, 0},
                                       rows, vertex == TC_CAST_2D ? 3 : 1, 6),
                        table[i].cycles[vertex]);
}

TEST(only_open_results_rest_on_a_choice)
{
#define ON(choice) TC_CAST_CHOICE(TC_CAST_##choice)
    static const struct {
        tc_conversion how;
        uint32_t bits, on_ipu2, on_ipu21;
    } table[] = {
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x477fefff, 0, 0},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x477ff000, ON(OVERFLOW), ON(OVERFLOW)},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0xff800000, 0, 0},
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x7fc00000, 0, 0},
        {{TC_FLOAT, TC_INT, 0, 0}, 0x4f000000, 0, 0},
        {{TC_FLOAT, TC_UINT, 0, 0}, 0x7fc00000, 0, 0},
        {{TC_FLOAT, TC_USHORT, 0, 0}, 0xbf666666, 0, 0},
        {{TC_FLOAT, TC_USHORT, 0, 0}, 0xbf800000, ON(OUT_OF_RANGE), ON(OUT_OF_RANGE)},
        {{TC_FLOAT, TC_SHORT, 0, 0}, 0x47000000, ON(OUT_OF_RANGE), ON(OUT_OF_RANGE)},
        {{TC_FLOAT, TC_CHAR, 0, 0}, 0x7fc00000, 0, 0},
        {{TC_FLOAT, TC_BOOL, 0, 0}, 1, 0, 0},
        {{TC_FLOAT, TC_BOOL, 0, 0}, 0x7fc00000, ON(NAN_TO_BOOL), ON(NAN_TO_BOOL)},
        {{TC_HALF, TC_BOOL, 0, 0}, 0x7c00, 0, 0},
        {{TC_HALF, TC_FLOAT, 0, 0}, 0x7c00, ON(HALF_INFINITY), 0},
        {{TC_HALF, TC_CHAR, 0, 0}, 0xfc00, ON(HALF_INFINITY), 0},
        {{TC_QUARTER, TC_HALF, TC_F143, 0}, 0x80, ON(QUARTER_NAN), 0},
        {{TC_HALF, TC_QUARTER, 0, TC_METADATA(TC_F143, -32)}, 0, 0, ON(LOWEST_SCALE)},
        {{TC_BOOL, TC_INT, 0, 0}, 2, ON(WIDE_BOOL), ON(WIDE_BOOL)},
        {{TC_QUARTER, TC_HALF, TC_METADATA(TC_F152, 4), 0},
         0x7f,
         ON(OVERFLOW) | ON(QUARTER_TO_HALF),
         ON(OVERFLOW)},
        {{TC_QUARTER, TC_HALF, TC_METADATA(TC_F143, 9), 0}, 0, ON(FAR_SCALE), 0},
    };
    for (size_t i = 0; i < 2 * TC_COUNT(table); i++) {
        const tc_fp_mode mode = {.nanoo = true, .quarter_via_half = i % 2};
        uint64_t dst;
        const uint32_t choices =
            tc_cast_reference(&dst, &table[i / 2].bits, 1, table[i / 2].how, mode);
        CHECK_THAT(choices == (i % 2 ? table[i / 2].on_ipu21 : table[i / 2].on_ipu2),
                   "row %zu: %#x", i / 2, choices);
    }
}

TEST(edges_hold_the_destinations_ties_and_limits)
{
    static const struct {
        tc_conversion how;
        uint64_t bits;
    } table[] = {
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x477ff000},     /* 65520 */
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x33000001},     /* just above 2^-25 */
        {{TC_FLOAT, TC_HALF, 0, 0}, 0xbf801000},     /* the tie below -1 */
        {{TC_FLOAT, TC_HALF, 0, 0}, 0x7f800001},     /* a signalling NaN */
        {{TC_FLOAT, TC_INT, 0, 0}, 0x4effffff},      /* just below 2^31 */
        {{TC_INT, TC_FLOAT, 0, 0}, 0x1000001},       /* the first tie */
        {{TC_USHORT, TC_HALF, 0, 0}, 65519},         /* the last that does not overflow */
        {{TC_HALF, TC_QUARTER, 0, TC_F143}, 0x5bc0}, /* 248 */
    };
    for (size_t i = 0; i < TC_COUNT(table); i++) {
        uint64_t edges[TC_CAST_EDGES_MAX];
        const size_t n_edges = tc_cast_edges(table[i].how, edges);
        size_t at = 0;
        while (at < n_edges && edges[at] != table[i].bits)
            at++;
        CHECK_THAT(at < n_edges && n_edges < TC_CAST_EDGES_MAX, "row %zu", i);
    }
}

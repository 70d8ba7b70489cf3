/* Every conversion that the cast vertices define, and inputs to try each on. */
#ifndef TC_TESTS_NUMERIC_PAIRS_H
#define TC_TESTS_NUMERIC_PAIRS_H

#include "codelets/cast/cast.h"
#include "tests/unit/test.h"

enum { PAIR_INPUTS = 4096 };

typedef void (*pair_test)(tc_conversion how, tc_fp_mode mode, const void *src, size_t n_elems);

/* The pair's edges, then random bit patterns. */
static inline void try_pair(pair_test test, tc_conversion how, tc_fp_mode mode, size_t n_elems)
{
    uint64_t edges[TC_CAST_EDGES_MAX];
    uint32_t src[PAIR_INPUTS];
    tc_random random = {1};
    const size_t n_edges = tc_cast_edges(how, edges);
    for (size_t i = 0; i < n_elems; i++) {
        const uint64_t bits = tc_type_size(how.from) == 1 ? i - n_edges : tc_random_next(&random);
        tc_element_set(how.from, src, i, i < n_edges ? edges[i] : bits);
    }
    test(how, mode, src, n_elems);
}

/* In every mode; a pair with quarter meets every format and scale on each side. */
static inline void for_each_pair(pair_test test)
{
    for (unsigned pair = 0; pair < TC_TYPE_COUNT * TC_TYPE_COUNT; pair++) {
        const uint8_t from = (uint8_t)(pair / TC_TYPE_COUNT), to = (uint8_t)(pair % TC_TYPE_COUNT);
        if (!tc_cast_is_defined(from, to))
            continue;
        const bool has_quarter = from == TC_QUARTER || to == TC_QUARTER;
        for (unsigned i = 0; i < (has_quarter ? 512U : 2U); i++) {
            const unsigned other = i * 37 / 4 % 128;
            const tc_conversion how = {from, to, TC_METADATA(i & 256 ? TC_F143 : TC_F152, i / 4),
                                       from == to
                                           ? TC_METADATA(other & 64 ? TC_F143 : TC_F152, other)
                                           : TC_METADATA(i & 256 ? TC_F143 : TC_F152, i / 4)};
            try_pair(test, how, (tc_fp_mode){.nanoo = i & 1, .quarter_via_half = i & 2},
                     has_quarter ? 400 : PAIR_INPUTS);
        }
    }
}

/* Compares an array with tc_convert_bits on each element, and returns the flags that raised. */
static inline uint32_t check_against_scalar(const void *dst, const void *src, size_t n_elems,
                                            tc_conversion how, tc_fp_mode mode)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < n_elems; i++) {
        const unsigned long long input = tc_element_get(how.from, src, i);
        const unsigned long long actual = tc_element_get(how.to, dst, i);
        const unsigned long long scalar = tc_convert_bits(input, how, mode, &flags);
        if (actual == scalar)
            continue;
        CHECK_THAT(false,
                   "%s %#llx to %s (metadata %#x, %#x; nanoo %d, via half %d): %#llx, not %#llx",
                   tc_types[how.from].name, input, tc_types[how.to].name, how.from_metadata,
                   how.to_metadata, mode.nanoo, mode.quarter_via_half, actual, scalar);
        break;
    }
    return flags;
}

#endif

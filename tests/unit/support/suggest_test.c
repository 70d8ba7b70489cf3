#include "engine/support/suggest.h"
#include "tests/unit/test.h"

TEST(a_near_name_is_suggested_and_otherwise_all_are_listed)
{
    static const char *const rows[][2] = {
        {"hlaf", "did you mean 'half'?"},
        {"BLOCK_SIZE", "did you mean 'block-size'?"},
        {"double", "expected one of: half, float, block-size"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_suggest suggest;
        tc_suggest_start(&suggest, rows[i][0]);
        tc_suggest_offer(&suggest, "half");
        tc_suggest_offer(&suggest, "float");
        tc_suggest_offer(&suggest, "block-size");
        CHECK_TEXT(tc_suggest_hint(&suggest), rows[i][1]);
    }
}

TEST(of_many_names_only_the_nearest_are_given)
{
    static const char *const names[] = {"to",     "tiles",      "reference-source", "stochastic",
                                        "fill",   "tolerance",  "iterations",       "reference",
                                        "matrix", "from-scale", "reference",        "receivers"};
    static const char *const rows[][2] = {
        {"ref", "the nearest names are 'reference', 'reference-source' and '"},
        {"tol", "did you mean 'to'?"},
        {"iters", "the nearest names are 'iterations', "},
        {"scale", "the nearest names are 'from-scale', "},
        {"", "expected one of: to, tiles, "},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_suggest suggest;
        tc_suggest_start(&suggest, rows[i][0]);
        for (size_t j = 0; j < TC_COUNT(names); j++)
            tc_suggest_offer(&suggest, names[j]);
        CHECK_CONTAINS(tc_suggest_hint(&suggest), rows[i][1]);
    }
}

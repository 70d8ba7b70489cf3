#include "engine/support/pattern.h"
#include "tests/unit/test.h"

TEST(substrings_and_stars_match_anywhere)
{
    static const struct {
        const char *pattern;
        bool matches;
    } rows[] = {
        {"pairs", true},      {"cast/*", true},           {"*", true},      {"", true},
        {"from=*to=", true},  {"**half**int", true},      {"Pairs", false}, {"to=*from=", false},
        {"half*half", false}, {"cast/pairs/f?om", false},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_pattern pattern = {.text = rows[i].pattern};
        CHECK_THAT(tc_pattern_matches(pattern, "cast/pairs/from=half,to=int") == rows[i].matches,
                   "'%s'", rows[i].pattern);
    }
}

TEST(an_exact_id_selects_no_longer_one)
{
    tc_pattern patterns[] = {{.text = "s/t/n=1"}, {.text = "n=2"}};
    CHECK(tc_patterns_select(patterns, 2, "s/t/n=10"));
    patterns[0].is_exact = true;
    CHECK(tc_patterns_select(patterns, 2, "s/t/n=1"));
    CHECK(!tc_patterns_select(patterns, 2, "s/t/n=10"));
    CHECK(tc_patterns_select(patterns, 2, "s/t/n=20"));
    CHECK(tc_patterns_select(patterns, 0, "anything"));
}

#include "engine/compile/cxx_tokens.h"
#include "tests/unit/test.h"

#include <stdio.h>

TEST(literals_stay_whole_and_system_headers_are_told_apart)
{
    static const char *const rows[][2] = {
        {"a::b<1'000>", "a|:|:|b|<|1'000|>|"},
        {"\"x\\\";\" '\"' ';'", "\"x\\\";\"|'\"'|';'|"},
        {"R\"t(a)\" ; )t\" b", "R\"t(a)\" ; )t\"|b|"},
        {"# 3 \"3.h\" 1\nmine\n# 1 \"s.h\" 1 3 4\ntheirs\n# 4 \"3.h\" 2\nagain", "mine|again|"},
        {"#pragma message \"a\" 3\nmine", "mine|"},
        {"\"open\nR\"t(open", "\"open|R\"t(open|"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        char seen[64] = "";
        size_t used = 0;
        for (tc_token t = tc_token_before(rows[i][0]); (t = tc_token_next(t)).kind;)
            if (!t.is_system)
                used += (size_t)snprintf(seen + used, sizeof seen - used, "%.*s|", (int)t.length,
                                         t.text);
        CHECK_TEXT(seen, rows[i][1]);
    }
}

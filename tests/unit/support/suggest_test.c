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

#include "engine/batch/options.h"
#include "tests/unit/test.h"

TEST(durations_take_falling_units)
{
    static const struct {
        const char *text;
        double seconds; /* 0: refused */
    } rows[] = {
        {"90", 90},      {"0.5s", 0.5}, {"45M", 2700}, {"7h30m", 27000}, {"1d1s", 86401},
        {"250ms", 0.25}, {"", 0},       {"0", 0},      {"-1", 0},        {"1h30", 0},
        {"1s1h", 0},     {"1e3", 0},    {"inf", 0},    {"h", 0},         {"1x", 0},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        double seconds;
        bool ok = tc_duration_parse(rows[i].text, &seconds);
        CHECK_THAT(ok == (rows[i].seconds > 0) && (!ok || seconds == rows[i].seconds), "'%s'",
                   rows[i].text);
    }
}

#include "tests/unit/test.h"
#include "tools/run/progress.h"

TEST(a_log_gets_lines_that_thin_out)
{
    char log[256] = "";
    FILE *out = fmemopen(log, sizeof log, "w");
    REQUIRE(out);
    tc_progress progress;
    tc_progress_start(&progress, out, 1000, 400000);
    for (uint64_t seconds = 1; seconds < 20; seconds++)
        tc_progress_update(&progress, seconds * 100, 2, (double)seconds);
    tc_progress_end(&progress);
    fclose(out);
    CHECK_TEXT(log, "tilecheck: 1500/400000 cases, 2 failing, 100/s, 1:06:25 left\n"
                    "tilecheck: 2000/400000 cases, 2 failing, 100/s, 1:06:20 left\n");
}

#include "engine/support/process.h"
#include "tests/unit/test.h"

TEST(words_reach_the_program_untouched)
{
    tc_text output = {0};
    int status = -1;
    const char *const argv[] = {"sh", "-c",     "printf %s \"$1\"; echo ! >&2; exit 7",
                                "sh", "$(a b)", NULL};
    CHECK(tc_process_run(argv, &output, &status, NULL));
    CHECK_TEXT(tc_text_string(&output), "$(a b)!\n");
    CHECK_EQUAL(status, 7);

    tc_error err;
    CHECK(!tc_process_run((const char *const[]){"no-such-program", NULL}, &output, &status, &err));
    CHECK_TEXT(err.file, "no-such-program");
    tc_text_free(&output);
}

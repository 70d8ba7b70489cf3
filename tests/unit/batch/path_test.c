#include "engine/batch/path.h"
#include "engine/support/file.h"
#include "tests/unit/test.h"

TEST(relative_paths_climb_by_whole_names)
{
    static const struct {
        const char *path, *from, *relative;
    } rows[] = {
        {"path/a/b", "path", "a/b"},          {"path", "path/a/b", "../.."},
        {"path/ab", "path/a", "../ab"},       {"path/a", "path/ab", "../a"},
        {"path/a/./b/", "path/ab", "../a/b"}, {"path/a", "path/a", "."},
    };
    tc_arena arena = {0};
    REQUIRE(tc_file_make_dirs(tc_test_path("path/a/b"), NULL));
    REQUIRE(tc_file_make_dirs(tc_test_path("path/ab"), NULL));
    for (size_t i = 0; i < TC_COUNT(rows); i++)
        CHECK_TEXT(tc_path_relative(tc_test_path(rows[i].path), tc_test_path(rows[i].from), &arena),
                   rows[i].relative);
    CHECK_TEXT(tc_path_relative("/", "/dev", &arena), "..");
    CHECK_TEXT(tc_path_relative("/dev", "/", &arena), "dev");
    CHECK_TEXT(tc_path_relative("/no/such/path", "/dev", &arena), "../no/such/path");
    tc_arena_free(&arena);
}

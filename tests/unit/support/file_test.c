#include "engine/support/file.h"
#include "tests/unit/test.h"

#include <sys/stat.h>
#include <unistd.h>

static void check_holds(const char *path, const char *expected)
{
    tc_text text = {0};
    CHECK(tc_file_read(path, 100, &text, NULL));
    CHECK_TEXT(tc_text_string(&text), expected);
    tc_text_free(&text);
}

TEST(an_atomic_file_is_wholly_old_until_its_commit)
{
    const char *path = tc_test_path("atomic/deep/file");
    REQUIRE(tc_file_make_dirs(tc_test_path("atomic/deep"), NULL));
    REQUIRE(tc_file_replace(path, "old", 3, NULL));
    chmod(path, 0640);
    tc_atomic_file file;
    REQUIRE(tc_atomic_open(&file, path, NULL));
    fputs("abandoned", file.stream);
    tc_atomic_abandon(&file);
    check_holds(path, "old");

    REQUIRE(tc_atomic_open(&file, path, NULL));
    fputs("new", file.stream);
    fflush(file.stream);
    check_holds(path, "old");
    CHECK(tc_atomic_commit(&file, NULL));
    check_holds(path, "new");
    struct stat info;
    CHECK(stat(path, &info) == 0 && (info.st_mode & 0777) == 0640);
    CHECK_THAT(unlink(path) == 0 && rmdir(tc_test_path("atomic/deep")) == 0, "litter was left");
}

TEST(errors_tell_the_users_fault_from_the_machines)
{
    tc_error err;
    tc_text text = {0};
    CHECK(!tc_file_read(tc_test_path("absent"), 100, &text, &err) && !err.is_system);
    CHECK(!tc_file_read("/dev/zero", 10000, &text, &err));
    CHECK_CONTAINS(err.msg, "limit of 10000 bytes");
    CHECK(!tc_file_replace("/dev/full", "x", 1, &err) && err.is_system);
    CHECK_CONTAINS(err.msg, "No space left");
    tc_text_free(&text);
}

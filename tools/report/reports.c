/* One table gives each report its option, its help and its writer. */
#include "tools/report/reports.h"

#include "engine/support/escape.h"
#include "tools/report/coverage.h"
#include "tools/report/json_lines.h"
#include "tools/report/junit.h"
#include "tools/report/run_page.h"
#include "tools/report/target.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPORTS(X)                                                         \
    X("--json", tc_json_lines_write, "write a line of JSON for each case") \
    X("--junit", tc_junit_write, "write JUnit XML")                        \
    X("--html", tc_run_page_write, "write a page that needs no network")   \
    X(TC_COVERAGE_OPTION, tc_lcov_write,                                   \
      "write, for lcov, which lines and branches of your sources ran")

#define AS_OPTION(option, function, help) {(option), "FILE", (help), false},
#define AS_WRITER(option, function, help) function,
#define AS_NAME(option, function, help) option,
const tc_option tc_report_options[] = {REPORTS(AS_OPTION){0}};
static bool (*const writers[])(tc_run *, FILE *, tc_error *) = {REPORTS(AS_WRITER)};
/* Every option, of any command, that names a file to write. */
static const char *const outputs[] = {REPORTS(AS_NAME) TC_PERFETTO_OPTION};

bool tc_reports_check(const tc_args *args, tc_error *err)
{
    for (size_t i = 0; i < TC_COUNT(outputs); i++) {
        const char *path = tc_args_value(args, outputs[i]);
        if (path && !tc_target_check(path, err))
            return false;
        for (size_t j = 0; path && j < i; j++) {
            const char *other = tc_args_value(args, outputs[j]);
            if (other && strcmp(other, path) == 0)
                return tc_fail(err, TC_IN_FILE(path), "%s and %s name one file; give each its own",
                               outputs[j], outputs[i]);
        }
    }
    return true;
}

bool tc_reports_check_against(const tc_args *args, const tc_run *run, tc_error *err)
{
    for (size_t i = 0; i < TC_COUNT(outputs); i++) {
        const char *path = tc_args_value(args, outputs[i]);
        if (path && !tc_target_check_against(path, run, err))
            return false;
    }
    return tc_reports_check(args, err);
}

bool tc_reports_write(const tc_args *args, tc_run *run, tc_error *err)
{
    if (!tc_reports_check_against(args, run, err))
        return false;
    for (size_t i = 0; i < TC_COUNT(writers); i++) {
        const char *path = tc_args_value(args, tc_report_options[i].name);
        tc_atomic_file file;
        if (!path)
            continue;
        if (!tc_atomic_open(&file, path, err))
            return false;
        const bool ok = writers[i](run, file.stream, err) && tc_atomic_commit(&file, err);
        tc_atomic_abandon(&file);
        if (!ok)
            return false;
    }
    return true;
}

/* Changes whenever the file is replaced. It is 0 unless the path leads to a regular file. */
static uint64_t version_of(const char *path)
{
    struct stat info;
    if (!path || tc_file_is_stream(path) || stat(path, &info) != 0)
        return 0;
    return tc_hash_short(&info.st_mtim, sizeof info.st_mtim, info.st_ino);
}

static void remove_stale(const char *path)
{
    char target[PATH_MAX];
    if (tc_file_follow_links(path, target, NULL) && unlink(target) == 0)
        tc_print(stderr, "tilecheck: removed %s, which reported on an earlier run\n", path);
    else
        tc_print(stderr,
                 "tilecheck: warning: %s reports on an earlier run, and cannot be removed: %s\n",
                 path, strerror(errno));
}

int tc_reports_replace_or_remove(const tc_args *args, int (*command)(const tc_args *args))
{
    uint64_t before[TC_COUNT(writers)];
    for (size_t i = 0; i < TC_COUNT(writers); i++)
        before[i] = version_of(tc_args_value(args, tc_report_options[i].name));
    const int status = command(args);
    for (size_t i = 0; status >= TC_EXIT_USAGE && i < TC_COUNT(writers); i++) {
        const char *path = tc_args_value(args, tc_report_options[i].name);
        if (before[i] && before[i] == version_of(path) && tc_target_is_report(path))
            remove_stale(path);
    }
    return status;
}

/* One table gives each report its option, its help and its writer. */
#include "tools/report/reports.h"

#include "engine/support/file.h"
#include "tools/report/json_lines.h"
#include "tools/report/junit.h"
#include "tools/report/run_page.h"

#include <fnmatch.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPORTS(X)                                                         \
    X("--json", tc_json_lines_write, "write a line of JSON for each case") \
    X("--junit", tc_junit_write, "write JUnit XML")                        \
    X("--html", tc_run_page_write, "write a page that needs no network")

#define AS_OPTION(option, function, help) {(option), "FILE", (help), false},
#define AS_WRITER(option, function, help) function,
const tc_option tc_report_options[] = {REPORTS(AS_OPTION){0}};
static bool (*const writers[])(tc_run *, FILE *, tc_error *) = {REPORTS(AS_WRITER)};

static bool check_file(const char *path, tc_arena *arena, tc_error *err)
{
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return tc_fail(err, TC_IN_FILE(path), "this is a folder; name a file for the report");
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strcmp(name, TC_MANIFEST_FILE) == 0 || fnmatch("lane-*.gz", name, 0) == 0)
        return tc_fail(err, TC_IN_FILE(path),
                       "a run's own file has this name; give the report another");
    if (exists)
        return true;
    char *copy = tc_arena_string(arena, path, strlen(path));
    if (!copy)
        return tc_fail_memory(err);
    const char *folder = dirname(copy);
    return tc_file_make_dirs(folder, err) &&
           (access(folder, W_OK) == 0 || tc_fail_errno(err, path, "write"));
}

bool tc_reports_check(const tc_args *args, tc_error *err)
{
    for (size_t i = 0; i < TC_COUNT(writers); i++) {
        const char *path = tc_args_value(args, tc_report_options[i].name);
        if (path && !check_file(path, args->arena, err))
            return false;
        for (size_t j = 0; path && j < i; j++) {
            const char *other = tc_args_value(args, tc_report_options[j].name);
            if (other && strcmp(other, path) == 0)
                return tc_fail(err, TC_IN_FILE(path), "%s and %s name one file; give each its own",
                               tc_report_options[j].name, tc_report_options[i].name);
        }
    }
    return true;
}

bool tc_reports_write(const tc_args *args, tc_run *run, tc_error *err)
{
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

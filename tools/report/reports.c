/* One table gives each report its option, its help and its writer. */
#include "tools/report/reports.h"

#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/report/json_lines.h"
#include "tools/report/junit.h"
#include "tools/report/run_page.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

/* The last column is text near the start of every such report, and of those of `diff`. */
#define REPORTS(X)                                                                       \
    X("--json", tc_json_lines_write, "write a line of JSON for each case", "{\"id\":\"") \
    X("--junit", tc_junit_write, "write JUnit XML", "<testsuites name=\"tilecheck")      \
    X("--html", tc_run_page_write, "write a page that needs no network", "<title>tilecheck<")

#define AS_OPTION(option, function, help, mark) {(option), "FILE", (help), false},
#define AS_WRITER(option, function, help, mark) function,
#define AS_MARK(option, function, help, mark) mark,
const tc_option tc_report_options[] = {REPORTS(AS_OPTION){0}};
static bool (*const writers[])(tc_run *, FILE *, tc_error *) = {REPORTS(AS_WRITER)};
static const char *const marks[] = {REPORTS(AS_MARK)};

enum { MARK_BYTES_MAX = 512 };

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

/* Changes whenever the file is replaced. It is 0 unless the path names a regular file. */
static uint64_t version_of(const char *path)
{
    struct stat info;
    if (!path || strcmp(path, "-") == 0 || lstat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return 0;
    return tc_hash_short(&info.st_mtim, sizeof info.st_mtim, info.st_ino);
}

static bool has_mark(const char *path, const char *mark)
{
    char start[MARK_BYTES_MAX];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return memmem(start, length, mark, strlen(mark)) != NULL;
}

static void remove_stale(const char *path)
{
    if (unlink(path) == 0)
        tc_print(stderr, "tilecheck: removed %s, which reported on an earlier run\n", path);
    else
        tc_print(stderr,
                 "tilecheck: warning: %s reports on an earlier run, and cannot be removed: %s\n",
                 path, strerror(errno));
}

int tc_reports_replace_or_remove(const tc_args *args, int (*command)(const tc_args *args))
{
    uint64_t before[TC_COUNT(marks)];
    for (size_t i = 0; i < TC_COUNT(marks); i++)
        before[i] = version_of(tc_args_value(args, tc_report_options[i].name));
    const int status = command(args);
    for (size_t i = 0; status >= TC_EXIT_USAGE && i < TC_COUNT(marks); i++) {
        const char *path = tc_args_value(args, tc_report_options[i].name);
        if (before[i] && before[i] == version_of(path) && has_mark(path, marks[i]))
            remove_stale(path);
    }
    return status;
}

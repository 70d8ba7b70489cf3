/* Knows a report by how it starts, or else by how its name ends. */
#include "tools/report/target.h"

#include "engine/batch/provenance.h"
#include "engine/exchange/plan_file.h"
#include "engine/golden/reader.h"
#include "engine/spec/limits.h"
#include "engine/spec/npy.h"
#include "engine/support/pattern.h"
#include "engine/trace/coverage.h"

#include <fnmatch.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

/* Patterns for the first bytes of JSON lines, JUnit, a page, coverage and a Perfetto timeline. */
static const char *const heads[] = {
    "{\"id\":\"*",     "<?xml *<testsuites name=\"tilecheck*", "<!DOCTYPE html>*<title>tilecheck<*",
    "TN:tilecheck\n*", "{\"otherData\":{\"case\":*",
};

static const char *const input_heads[] = {TC_NPY_MAGIC "*", TC_GOLDEN_HEADER "*"};

static const char *const report_names[] = {"*.json", "*.jsonl", "*.ndjson", "*.xml",
                                           "*.html", "*.htm",   "*.info",   "*.lcov"};
static const char *const stored_names[] = {TC_MANIFEST_FILE, TC_COVERAGE_FILE, "lane-*.gz"};

bool tc_target_is_report(const char *path)
{
    return tc_file_head_matches(path, heads, TC_COUNT(heads));
}

static bool has_plan_rows(const char *path, const tc_text *text)
{
    tc_arena arena = {0};
    tc_error ignored;
    const tc_plan_file *plan =
        tc_plan_file_scan(path, tc_text_string(text), text->length, &arena, &ignored);
    const bool has_rows = plan && plan->first;
    tc_arena_free(&arena);
    return has_rows;
}

/* JSON is YAML too. Looking for a spec's one word spares the schema and an export's manifest. */
static bool may_be_input(const char *path)
{
    if (tc_file_head_matches(path, input_heads, TC_COUNT(input_heads)))
        return true;
    const size_t limit_bytes = TC_MAX((size_t)TC_SPEC_BYTES_MAX, (size_t)TC_PLAN_BYTES_MAX);
    tc_text text = {0};
    const bool may_be = tc_file_read(path, limit_bytes, &text, NULL) &&
                        (strstr(tc_text_string(&text), "codelet") || has_plan_rows(path, &text));
    tc_text_free(&text);
    return may_be;
}

static bool fail_not_a_report(const char *path, const char *why, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(path),
                   "%s, so it will not be replaced; put the report's own name after the option, as "
                   "in --html report.html",
                   why);
}

bool tc_target_check(const char *path, tc_error *err)
{
    struct stat info;
    char target[PATH_MAX];
    const bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return tc_fail(err, TC_IN_FILE(path), "this is a folder; name a file for the report");
    if (tc_file_is_stream(path))
        return true;
    if (!tc_file_follow_links(path, target, err))
        return false;
    const char *name = strrchr(target, '/') ? strrchr(target, '/') + 1 : target;
    if (tc_globs_match(stored_names, TC_COUNT(stored_names), name, 0))
        return tc_fail(err, TC_IN_FILE(path),
                       "a run's own file has this name; give the report another");
    /* It need not exist yet: regen may be about to write it. */
    if (fnmatch("*" TC_GOLDEN_ENDING, name, 0) == 0)
        return fail_not_a_report(path, "this is the name of a golden file", err);
    if (!exists) {
        const char *folder = dirname(target);
        return tc_file_make_dirs(folder, err) &&
               (access(folder, W_OK) == 0 || tc_fail_errno(err, path, "write"));
    }
    return info.st_size == 0 || tc_target_is_report(path) ||
           (tc_globs_match(report_names, TC_COUNT(report_names), name, FNM_CASEFOLD) &&
            !may_be_input(path)) ||
           fail_not_a_report(path, "this file exists and is not a report", err);
}

bool tc_target_check_against(const char *path, const tc_run *run, tc_error *err)
{
    if (tc_file_is_stream(path) || access(path, F_OK) != 0)
        return true;
    return !tc_provenance_has_file(tc_run_manifest(run), path) ||
           fail_not_a_report(path, "this file is one of the run's inputs", err);
}

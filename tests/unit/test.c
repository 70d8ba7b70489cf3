#include "tests/unit/test.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *file, *name;
    void (*run)(void);
} tests[4096];
static size_t n_tests;
static char scratch_folder[] = "/tmp/tilecheck-unit-XXXXXX";

void tc_test_register(const char *file, const char *name, void (*test)(void))
{
    if (n_tests == TC_COUNT(tests))
        abort();
    tests[n_tests].file = file;
    tests[n_tests].name = name;
    tests[n_tests++].run = test;
}

bool tc_test_check(bool holds, const char *file, unsigned line, const char *fmt, ...)
{
    char message[2048] = "";
    if (!holds) {
        va_list args;
        va_start(args, fmt);
        vsnprintf(message, sizeof message, fmt, args);
        va_end(args);
    }
    return CU_assertImplementation(holds, line, message, file, "", CU_FALSE);
}

bool tc_test_equal(uint64_t actual, uint64_t expected, const char *file, unsigned line,
                   const char *expression)
{
    return tc_test_check(actual == expected, file, line,
                         "%s is %" PRId64 " (0x%" PRIx64 "), not %" PRId64 " (0x%" PRIx64 ")",
                         expression, (int64_t)actual, actual, (int64_t)expected, expected);
}

bool tc_test_text(const char *actual, const char *expected, bool whole, const char *file,
                  unsigned line)
{
    const bool holds =
        actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    return tc_test_check(holds, file, line, "\"%s\" %s \"%s\"", actual ? actual : "(NULL)",
                         whole ? "is not" : "lacks", expected);
}

void tc_test_abort(const char *file, unsigned line, const char *expression)
{
    CU_assertImplementation(CU_FALSE, line, expression, file, "", CU_TRUE);
    abort();
}

const char *tc_test_path(const char *name)
{
    static char paths[1 << 20];
    static size_t used;
    char *path = paths + used;
    used += (size_t)snprintf(path, sizeof paths - used, "%s/%s", scratch_folder, name) + 1;
    if (used >= sizeof paths)
        abort();
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static bool add_tests(const char *only)
{
    CU_pSuite suite = NULL;
    for (size_t i = 0; i < n_tests; i++) {
        if (!strstr(tests[i].file, only) && !strstr(tests[i].name, only))
            continue;
        if (!suite || strcmp(suite->pName, tests[i].file) != 0)
            suite = CU_add_suite(tests[i].file, NULL, NULL);
        if (!CU_add_test(suite, tests[i].name, tests[i].run))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS || !add_tests(argc > 1 ? argv[1] : "") ||
        !mkdtemp(scratch_folder))
        return 2;
    CU_basic_run_tests();
    /* CU_basic_run_tests succeeds even when assertions fail or no test runs. */
    const bool passed = CU_get_number_of_failure_records() == 0 && CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? 0 : 1;
}

/* CUnit with tests that register themselves, so none can be forgotten, and with assertions that
 * show values. Each file is a suite. */
#ifndef TC_TESTS_TEST_H
#define TC_TESTS_TEST_H

#include "engine/support/common.h"

#include <CUnit/CUnit.h>

void tc_test_register(const char *file, const char *name, void (*test)(void));

#define TEST(name)                                                 \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        tc_test_register(__FILE__, #name, name);                   \
    }                                                              \
    static void name(void)

bool tc_test_check(bool holds, const char *file, unsigned line, const char *fmt, ...)
    TC_PRINTF(4, 5);
bool tc_test_equal(uint64_t actual, uint64_t expected, const char *file, unsigned line,
                   const char *expression);
bool tc_test_text(const char *actual, const char *expected, bool whole, const char *file,
                  unsigned line);
__attribute__((noreturn)) void tc_test_abort(const char *file, unsigned line,
                                             const char *expression);

/* These return whether they held, and the test goes on. */
#define CHECK(condition) tc_test_check((condition), __FILE__, __LINE__, "%s", #condition)
#define CHECK_THAT(condition, ...) tc_test_check((condition), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_EQUAL(actual, expected) \
    tc_test_equal((uint64_t)(actual), (uint64_t)(expected), __FILE__, __LINE__, #actual)
#define CHECK_TEXT(actual, expected) tc_test_text((actual), (expected), true, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) tc_test_text((actual), (part), false, __FILE__, __LINE__)
/* This one ends the test. */
#define REQUIRE(condition) ((condition) ? (void)0 : tc_test_abort(__FILE__, __LINE__, #condition))

/* A path inside a folder that is removed when the tests end. It stays valid until then. */
const char *tc_test_path(const char *name);

#endif

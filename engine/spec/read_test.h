/* Reads one test of a suite, with the suite's defaults and --set, into a tc_test. */
#ifndef TC_SPEC_READ_TEST_H
#define TC_SPEC_READ_TEST_H

#include "engine/spec/test.h"

/* What a test is read against. */
typedef struct {
    tc_codelets codelets;
    tc_arena *arena;
    tc_reporter *reporter;
    tc_loader *loader;
    tc_setting *settings;
    size_t n_settings;
    bool runs_estimates; /* specs.h */

    size_t suite;
    const char *suite_id, *dir;
    const tc_node *suite_node, *defaults; /* defaults may be NULL */
} tc_test_context;

/* Reports every error that it finds. *test must not move afterwards. It has its id, if the name
 * was good, even when this fails. */
bool tc_test_read(const tc_test_context *context, const tc_node *node, tc_test *test);

/* A name as it stands in ids. NULL on error. */
const char *tc_test_escape_name(const tc_param *key, const tc_node *node, tc_arena *arena,
                                tc_error *err);

#endif

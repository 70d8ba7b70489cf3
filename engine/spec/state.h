/* What loaded specs hold. load.c fills it in, and specs.c answers from it. */
#ifndef TC_SPEC_STATE_H
#define TC_SPEC_STATE_H

#include "engine/compile/loader.h"
#include "engine/spec/catalogue.h"

struct tc_specs {
    tc_arena arena;
    tc_loader *loader;
    size_t n_suites, n_tests;
    struct tc_suite *suites;
    tc_test **tests;
    tc_catalogue catalogue;
    uint64_t n_ordinals;
    const char *golden_off_key, *first_emptied;
    size_t n_emptied;
};

/* The test that has this ordinal, or NULL. */
const tc_test *tc_specs_test_at(const struct tc_specs *specs, uint64_t ordinal);

#endif

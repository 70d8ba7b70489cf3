/* Checks every combination of a test before anything runs. */
#ifndef TC_SPEC_VALIDATE_H
#define TC_SPEC_VALIDATE_H

#include "engine/spec/test.h"

/* With `must_use_values`, a value that ends up in no case is an error too. Returns whether the test
 * has a case, even one that the chosen kernel cannot run. Its table of ids goes into the arena. */
bool tc_validate_test(tc_test *test, bool must_use_values, tc_arena *arena, tc_reporter *reporter);
/* Whether this many combinations, spread over the test, have no error. It reports nothing. */
bool tc_validate_sample(const tc_test *test, uint64_t n_samples);
/* Checks the data of a valid test's first case. Selecting cases does that for each of them, so
 * this only completes the errors of specs that will not get so far. */
void tc_validate_data(const tc_test *test, tc_reporter *reporter);

#endif

/* Reads the axes of a matrix, and the values that they bind. */
#ifndef TC_SPEC_AXIS_H
#define TC_SPEC_AXIS_H

#include "engine/spec/test.h"

/* Whether a scalar is `all` or a range that, for this key, means several values. */
bool tc_axis_is_implied(const tc_codelet *codelet, const tc_key *key, const tc_node *node);

/* What an axis of this name sets. A key that came after release 1.0.0 yields to a variable that
 * the test uses. */
tc_key tc_axis_resolve(tc_test *test, const char *name, tc_arena *arena);

/* Adds an axis, and its keys, to the test. A key that is no parameter has to appear as a variable.
 */
bool tc_axis_add(tc_test *test, const tc_node *name, const tc_node *values, tc_arena *arena,
                 tc_reporter *reporter);
/* Reads values as an axis does, without adding them to the test: for `exclude`. */
bool tc_axis_read_values(const tc_test *test, const tc_key *key, const tc_node *values,
                         tc_arena *arena, tc_reporter *reporter, tc_axis *axis);
/* The number that a value's text stands for in a long range. */
bool tc_axis_parse_number(const char *text, int64_t *number);

/* Parses a binding's node, which holds no variables, into its value and id text. */
bool tc_axis_bind(const tc_codelet *codelet, const tc_key *key, tc_arena *arena,
                  tc_binding *binding, tc_error *err);
/* The place of a key among the test's; n_keys if it is on no axis. */
size_t tc_axis_find_key(const tc_test *test, const char *name);
const char *tc_axis_escape(const char *text, tc_arena *arena);

#endif

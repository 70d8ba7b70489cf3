/* The keys of a test from `inputs` to `nightly` are no parameters. They give a case its data, and
 * say whether it runs and how it is judged. */
#ifndef TC_SPEC_CASE_KEYS_H
#define TC_SPEC_CASE_KEYS_H

#include "engine/codelet/codelet.h"

/* Applies test key `key` to the case and to `expect`, which is the case's. */
bool tc_case_keys_apply(size_t key, const tc_node *node, tc_arena *arena, tc_case *c,
                        tc_expect *expect, tc_error *err);

#endif

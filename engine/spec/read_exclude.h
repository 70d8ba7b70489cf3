/* Reads a test's `exclude`, once its axes are known. */
#ifndef TC_SPEC_READ_EXCLUDE_H
#define TC_SPEC_READ_EXCLUDE_H

#include "engine/spec/test.h"

/* `node` is a list of mappings, or one mapping. If memory runs out, the arena fails. */
void tc_exclude_read(tc_test *test, const tc_node *node, tc_arena *arena, tc_reporter *reporter);

#endif

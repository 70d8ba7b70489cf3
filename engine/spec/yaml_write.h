/* Writes a test as YAML that reads back as the same nodes. */
#ifndef TC_SPEC_YAML_WRITE_H
#define TC_SPEC_YAML_WRITE_H

#include "engine/support/node.h"
#include "engine/support/text.h"

/* Appends it as the one item of a list, with a line for each key. Failure shows in `out`. */
void tc_yaml_write_test(tc_text *out, const tc_node *test);

#endif

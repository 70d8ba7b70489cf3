/* Parses YAML text into nodes. The tree is built from libyaml's events, because its document API
 * has no limits, accepts duplicate keys and knows no merge keys. */
#ifndef TC_SPEC_YAML_H
#define TC_SPEC_YAML_H

#include "engine/spec/reporter.h"
#include "engine/support/arena.h"
#include "engine/support/node.h"

/* Returns the stream's documents as a list, or NULL after an error that ends the reading. `file`
 * must live as long as the arena. */
const tc_node *tc_yaml_parse(const char *file, const char *bytes, size_t size_bytes,
                             tc_arena *arena, tc_reporter *reporter);

#endif

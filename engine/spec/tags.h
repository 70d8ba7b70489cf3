/* A YAML tag can change what a node means, so one that is not known is refused. */
#ifndef TC_SPEC_TAGS_H
#define TC_SPEC_TAGS_H

#include "engine/support/node.h"

/* `tag` is in full, as the parser gives it, or NULL. It must agree with the node, whose kind and
 * text are set. A scalar that is tagged as text then counts as quoted. */
bool tc_tag_apply(const char *tag, tc_node *node, tc_error *err);

#endif

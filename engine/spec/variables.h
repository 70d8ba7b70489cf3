/* `$name` and `${name}` stand for an axis's value in any string; `$$` is a dollar sign. */
#ifndef TC_SPEC_VARIABLES_H
#define TC_SPEC_VARIABLES_H

#include "engine/support/arena.h"
#include "engine/support/node.h"

typedef struct {
    const char *name;
    const tc_node *node; /* NULL: this combination does not set it */
    const char *text;    /* what stands for it inside a longer string */
} tc_variable;

typedef struct tc_variables {
    const tc_variable *items;
    size_t n_items;
    bool spells_cxx_types; /* a type's name becomes its C++ name */
    bool allows_for;       /* `for` can make variables here too */
} tc_variables;

bool tc_variables_appear_in(const tc_node *node);
bool tc_variables_mention(const tc_node *node, const char *name);

/* A copy that shares what did not change. A scalar that is just `$name` becomes the axis's node,
 * list or mapping too. NULL on error. */
const tc_node *tc_variables_substitute(const tc_node *node, const tc_variables *variables,
                                       tc_arena *arena, tc_error *err);

#endif

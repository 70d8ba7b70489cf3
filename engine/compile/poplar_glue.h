/* Generates the C++ through which the engine reaches a class or a C++ function.
 *
 * C++ cannot list a class's members. So the glue tries, as a member, every name that the user's
 * text seems to declare, and overload resolution drops those that are none. Host compilers drop
 * poplar::constraint, so each one becomes a member type of its class, which is found likewise. */
#ifndef TC_COMPILE_POPLAR_GLUE_H
#define TC_COMPILE_POPLAR_GLUE_H

#include "engine/compile/library.h"
#include "engine/support/value.h"

#define TC_GLUE_ENTRY "tc_glue_entry"       /* a tc_entry */
#define TC_GLUE_DESCRIBE "tc_glue_describe" /* of a class: void (tc_class_sink *) */

/* Sets `glued` in the one of a preprocessed recipe's units that has `name`. A function in a C
 * unit needs no glue, and gets none. */
bool tc_poplar_glue(tc_recipe *recipe, const tc_value *name, bool is_class, tc_arena *arena,
                    tc_error *err);

#endif

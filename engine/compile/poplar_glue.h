/* Generates the C++ through which the engine reaches a class or a C++ function.
 *
 * C++ cannot list a class's members. So the glue tries, as a member, every name that the user's
 * text seems to declare, and overload resolution drops those that are none. Host compilers drop
 * poplar::constraint, so each one becomes a member type of its class, which is found likewise. */
#ifndef TC_COMPILE_POPLAR_GLUE_H
#define TC_COMPILE_POPLAR_GLUE_H

#include "engine/compile/library.h"
#include "engine/compile/poplar_census.h"
#include "engine/support/value.h"

#define TC_GLUE_ENTRY "tc_glue_entry"          /* a tc_entry */
#define TC_GLUE_DESCRIBE "tc_glue_describe"    /* void (tc_class_sink *, Class *unused) */
#define TC_GLUE_ADDRESS "tc_glue_address"      /* of a function: tc_function (void) */
#define TC_GLUE_SPELL "tc_glue_spell"          /* const char *(unsigned index) */
#define TC_GLUE_EXTERNAL "tc_glue_is_external" /* on the IPU path: a const bool */

typedef enum {
    TC_GLUE_FUNCTION,
    TC_GLUE_CLASS,
    TC_GLUE_LAYOUT,    /* of a class that was preprocessed for the device; it gets no entry */
    TC_GLUE_IPU_CLASS, /* on the IPU path, where it gets only an entry */
    TC_GLUE_NONE,      /* a class's unit only loses the instantiations that nothing needs */
} tc_glue_kind;

/* Sets `glued` in the one of a preprocessed recipe's units that has `name`. A function in a C
 * unit needs no glue, and gets none. */
bool tc_poplar_glue(tc_recipe *recipe, const tc_value *name, tc_glue_kind kind, tc_arena *arena,
                    tc_error *err);
/* Glues a recipe's one unit for all the classes of a census. They get no entry. Class N has
 * TC_GLUE_DESCRIBE "_N", which does nothing unless it is a vertex, and TC_GLUE_SPELL "_N", which
 * spells the class at index 0. If further indices are not NULL, they spell its arguments, and
 * replace those of the first. False: out of memory. */
bool tc_poplar_glue_census(tc_recipe *recipe, const tc_census *census, bool is_for_device,
                           tc_arena *arena);
/* Whether a user's text may go into glue as a name. */
bool tc_poplar_check_name(const char *name, tc_loc at, tc_error *err);
/* Adds TC_GLUE_SPELL to a glued unit. For each of the constant expressions, it returns a text that
 * ends in "= VALUE]", with the value as the compiler writes it. False: out of memory. */
bool tc_poplar_glue_spellings(tc_unit *unit, tc_words values, tc_arena *arena);

#endif

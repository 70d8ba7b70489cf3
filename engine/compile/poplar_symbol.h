/* The symbol at which a class's assembly starts. The compiler spells the class, so every way of
 * writing one class gives the same symbol. */
#ifndef TC_COMPILE_POPLAR_SYMBOL_H
#define TC_COMPILE_POPLAR_SYMBOL_H

#include "engine/compile/library.h"

#define TC_RUN_CODELET "__runCodelet_"

/* `library` was made from `recipe`, whose one unit has class glue. If the class's arguments hold
 * enumerators, the unit is compiled again to learn their names. The result lives in `scratch`.
 * NULL on error. */
const char *tc_poplar_symbol(const tc_library *library, const tc_recipe *recipe, tc_arena *scratch,
                             tc_error *err);
/* The same from a class's demangled name. `enumerators` name the casts to enums in it, in order.
 * NULL: out of memory. */
const char *tc_poplar_symbol_of(const char *name, tc_words enumerators, tc_arena *arena);

#endif

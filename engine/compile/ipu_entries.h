/* What assembly and compiled C++ want of each other: functions by their symbols, and the vertices
 * that a supervisor starts by their __runCodelet_ names. */
#ifndef TC_COMPILE_IPU_ENTRIES_H
#define TC_COMPILE_IPU_ENTRIES_H

#include "engine/compile/recipe.h"
#include "engine/isa/lowering/request.h"

bool tc_ipu_entries_define(const tc_object *const *objects, size_t n_objects, const char *name);

/* These lists have a blank after each name, and are NULL if memory runs out. The first has the
 * symbols that the objects use but do not define. The second adds the vertices that the recipe's
 * preprocessed units name. */
const char *tc_ipu_entries_list_imports(const tc_object *const *objects, size_t n_objects,
                                        tc_arena *arena);
const char *tc_ipu_entries_list_named(const tc_recipe *recipe, const char *imports,
                                      tc_arena *arena);
bool tc_ipu_entries_name_vertices(const char *list);

/* Sets the request's entries: the kernel's, and if `with_vertices`, one for each compute() in its
 * units. */
bool tc_ipu_entries_list(tc_lowering_entry kernels, bool with_vertices, const tc_recipe *recipe,
                         tc_lowering_request *request, tc_arena *arena, tc_error *err);

#endif

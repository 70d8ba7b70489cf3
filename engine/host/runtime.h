/* The part of the C library that a user's kernel may call. */
#ifndef TC_HOST_RUNTIME_H
#define TC_HOST_RUNTIME_H

#include "engine/host/hooks.h"
#include "engine/support/text.h"

/* Defines what a kernel's calls of `name` go to. The name must be in one of the lists. */
#define TC_RUNTIME(type, name, parameters) \
    type tc_runtime_##name parameters;     \
    type tc_runtime_##name parameters /* NOLINT(bugprone-macro-parentheses) */

/* The names that undefined.c and redzones.c define. Each list ends with NULL. */
extern const char *const tc_undefined_names[], *const tc_redzones_names[];

/* Appends "old new" lines for objcopy: the calls that go to checked versions. */
void tc_runtime_list_renames(tc_text *out);

typedef enum { TC_IMPORT_REFUSED, TC_IMPORT_ALLOWED, TC_IMPORT_MATHS } tc_import;
/* Judges a symbol that a library still needs after those renames. */
tc_import tc_runtime_judge_import(const char *name);

#endif

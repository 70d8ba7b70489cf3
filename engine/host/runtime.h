/* The part of the C library that a user's kernel may call. */
#ifndef TC_HOST_RUNTIME_H
#define TC_HOST_RUNTIME_H

#include "engine/support/text.h"

/* Appends "old new" lines for objcopy: the calls that go to checked versions. */
void tc_runtime_list_renames(tc_text *out);

typedef enum { TC_IMPORT_REFUSED, TC_IMPORT_ALLOWED, TC_IMPORT_MATHS } tc_import;
/* Judges a symbol that a library still needs after those renames. */
tc_import tc_runtime_judge_import(const char *name);

#endif

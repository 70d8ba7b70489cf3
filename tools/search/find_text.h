/* Writes a shrunk case as a test that fails by itself, wherever its spec is put. */
#ifndef TC_SEARCH_FIND_TEXT_H
#define TC_SEARCH_FIND_TEXT_H

#include "tools/search/shrink.h"

enum { TC_FIND_INDENT = 2 }; /* under `tests`, unless a file has another */

typedef struct {
    const char *name; /* the same for the same test */
    const char *text; /* an item of a list of tests, not indented, after comments that explain it */
} tc_find_text;

/* `origin` is a line for the comments. Paths start from `folder`, or are absolute if that is NULL.
 * Failure shows in the arena. */
tc_find_text tc_find_text_of(const tc_shrunk *shrunk, const char *origin, const char *folder,
                             tc_arena *arena);
/* Appends such a text, with each line indented. */
void tc_find_text_indent(tc_text *out, const char *text, unsigned n_spaces);
/* Prints them on standard output as a spec, or nothing if there are none. */
bool tc_finds_print(const tc_find_text *finds, size_t n_finds, tc_error *err);

#endif

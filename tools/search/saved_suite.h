/* Appends tests to a spec, so that later runs replay them. The rest of the file stays as it is. */
#ifndef TC_SEARCH_SAVED_SUITE_H
#define TC_SEARCH_SAVED_SUITE_H

#include "tools/search/find_text.h"

#define TC_OPTION_SAVE                                                                          \
    {                                                                                           \
        "--save", "FILE", "also append what is printed to this spec, which is made if need be", \
            false                                                                               \
    }

/* Whether tests could be appended: better learnt before a long search than after it. Returns the
 * file's folder, which it makes, or NULL on error. */
const char *tc_saved_suite_prepare(const char *path, tc_arena *arena, tc_error *err);
/* Leaves out a test whose name the file has. Says on standard error what it did. */
bool tc_saved_suite_append(const char *path, const tc_find_text *finds, size_t n_finds,
                           tc_error *err);

#endif

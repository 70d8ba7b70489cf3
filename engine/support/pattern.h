/* A pattern of -k is an exact id, or else a substring, in which `*` stands for any run of bytes.
 * Several patterns select what any of them does. */
#ifndef TC_SUPPORT_PATTERN_H
#define TC_SUPPORT_PATTERN_H

#include "engine/support/common.h"

typedef struct {
    const char *text;
    bool is_exact; /* set it if some case has this very id: it then selects no other */
} tc_pattern;

bool tc_pattern_matches(tc_pattern pattern, const char *id);
/* With no patterns, everything is selected. */
bool tc_patterns_select(const tc_pattern *patterns, size_t n_patterns, const char *id);

/* For fixed tables of fnmatch's patterns, with its flags: whether any matches the whole text. */
bool tc_globs_match(const char *const *globs, size_t n_globs, const char *text, int flags);

#endif

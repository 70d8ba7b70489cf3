/* Matches case ids against the patterns of -k, and names against globs. */
#include "engine/support/pattern.h"

#include <fnmatch.h>
#include <string.h>

bool tc_pattern_matches(tc_pattern pattern, const char *id)
{
    if (pattern.is_exact)
        return strcmp(pattern.text, id) == 0;

    /* Neither end is anchored, so taking each part at its first place never needs undoing. */
    const char *end = id + strlen(id);
    for (const char *part = pattern.text; *part; part += *part == '*') {
        size_t length = strcspn(part, "*");
        const char *found = memmem(id, (size_t)(end - id), part, length);
        if (!found)
            return false;
        id = found + length;
        part += length;
    }
    return true;
}

bool tc_patterns_select(const tc_pattern *patterns, size_t n_patterns, const char *id)
{
    for (size_t i = 0; i < n_patterns; i++)
        if (tc_pattern_matches(patterns[i], id))
            return true;
    return n_patterns == 0;
}

bool tc_globs_match(const char *const *globs, size_t n_globs, const char *text, int flags)
{
    for (size_t i = 0; i < n_globs; i++)
        if (fnmatch(globs[i], text, flags) == 0)
            return true;
    return false;
}

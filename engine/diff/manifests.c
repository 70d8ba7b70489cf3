/* Pairs the lines of two manifests: equal lines first, and then those with the same key or file. */
#include "engine/diff/manifests.h"

#include <string.h>

/* These differ between any two runs, only count cases, or only say how to report them. */
static bool is_incidental(const tc_manifest_line *line, bool goldens_compare)
{
    static const char *const keys[] = {
        TC_MANIFEST_KEY_STARTED,   TC_MANIFEST_KEY_SELECTED,     TC_MANIFEST_KEY_UNDEFINED,
        TC_MANIFEST_KEY_NO_KERNEL, TC_MANIFEST_KEY_NIGHTLY_LEFT, TC_MANIFEST_KEY_MERGED,
        TC_MANIFEST_KEY_NONCE,     TC_MANIFEST_KEY_NONCE_UNUSED, TC_MANIFEST_KEY_BASELINE,
        TC_MANIFEST_KEY_REPORT,    TC_MANIFEST_KEY_UNCOMMITTED,  TC_MANIFEST_KEY_CHECKED_OUT,
        TC_MANIFEST_KEY_COVERAGE};
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        if (strcmp(line->key, keys[i]) == 0)
            return true;
    return !goldens_compare && strcmp(line->key, TC_MANIFEST_KEY_GOLDEN_FILE) == 0;
}

/* A run that did not take its specs whole hashes only the golden lines of its own cases. This names
 * those cases, and is empty for a run that hashes whole files. */
static const char *golden_scope(const tc_manifest *manifest)
{
    const char *batch = tc_manifest_get(manifest, TC_MANIFEST_KEY_BATCH);
    const bool is_narrow = tc_manifest_get(manifest, TC_MANIFEST_KEY_SET) ||
                           tc_manifest_get(manifest, TC_MANIFEST_KEY_PATTERN) ||
                           tc_manifest_get(manifest, TC_MANIFEST_KEY_FAILED_IN);
    return is_narrow && batch ? batch : "";
}

static const char *path_of(const tc_manifest_line *line)
{
    const bool is_hashed = strcmp(line->key, TC_MANIFEST_KEY_FILE) == 0 ||
                           strcmp(line->key, TC_MANIFEST_KEY_GOLDEN_FILE) == 0;
    const char *space = is_hashed ? strchr(line->value, ' ') : NULL;
    return space ? space + 1 : NULL;
}

static bool is_equal(const tc_manifest_line *a, const tc_manifest_line *b)
{
    return strcmp(a->value, b->value) == 0 && strcmp(a->key, b->key) == 0;
}

static bool has_same_subject(const tc_manifest_line *a, const tc_manifest_line *b)
{
    const char *a_path = path_of(a), *b_path = path_of(b);
    return strcmp(a->key, b->key) == 0 && (!a_path || !b_path || strcmp(a_path, b_path) == 0);
}

/* Takes the first line that is still free and fits. */
static const tc_manifest_line *
take(const tc_manifest *from, bool *is_taken, const tc_manifest_line *like,
     bool (*fits)(const tc_manifest_line *, const tc_manifest_line *))
{
    for (size_t i = 0; i < from->n_lines; i++) {
        if (!is_taken[i] && fits(&from->lines[i], like)) {
            is_taken[i] = true;
            return &from->lines[i];
        }
    }
    return NULL;
}

static const char *value_of(const tc_manifest_line *line, tc_arena *arena)
{
    if (!line)
        return NULL;
    const char *path = path_of(line);
    return path ? tc_arena_string(arena, line->value, (size_t)(path - 1 - line->value))
                : line->value;
}

const tc_manifest_change *tc_diff_manifests(const tc_manifest *a, const tc_manifest *b,
                                            tc_arena *arena, size_t *n_changes)
{
    tc_manifest_change *changes = TC_NEW(arena, tc_manifest_change, a->n_lines + b->n_lines);
    bool *a_is_taken = TC_NEW(arena, bool, a->n_lines),
         *b_is_taken = TC_NEW(arena, bool, b->n_lines);
    *n_changes = 0;
    if (!changes || !a_is_taken || !b_is_taken)
        return NULL;
    const bool goldens_compare = strcmp(golden_scope(a), golden_scope(b)) == 0;
    for (size_t i = 0; i < a->n_lines; i++)
        a_is_taken[i] = take(b, b_is_taken, &a->lines[i], is_equal) != NULL;
    for (size_t i = 0; i < a->n_lines; i++) {
        const tc_manifest_line *was = &a->lines[i];
        if (a_is_taken[i] || is_incidental(was, goldens_compare))
            continue;
        const tc_manifest_line *now = take(b, b_is_taken, was, has_same_subject);
        changes[(*n_changes)++] = (tc_manifest_change){was->key, path_of(was), value_of(was, arena),
                                                       value_of(now, arena)};
    }
    for (size_t i = 0; i < b->n_lines; i++) {
        const tc_manifest_line *now = &b->lines[i];
        if (!b_is_taken[i] && !is_incidental(now, goldens_compare))
            changes[(*n_changes)++] =
                (tc_manifest_change){now->key, path_of(now), NULL, value_of(now, arena)};
    }
    return changes;
}

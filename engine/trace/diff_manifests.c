#include "engine/trace/diff.h"

/* These differ between any two runs, or only count cases. */
static bool is_incidental(const tc_fact *fact)
{
    static const char *const keys[] = {TC_FACT_STARTED, TC_FACT_SELECTED, TC_FACT_UNDEFINED,
                                       TC_FACT_NIGHTLY_LEFT, TC_FACT_MERGED};
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        if (strcmp(fact->key, keys[i]) == 0)
            return true;
    return false;
}

static const char *path_of(const tc_fact *fact)
{
    const bool is_hashed =
        strcmp(fact->key, TC_FACT_FILE) == 0 || strcmp(fact->key, TC_FACT_GOLDEN_FILE) == 0;
    const char *space = is_hashed ? strchr(fact->value, ' ') : NULL;
    return space ? space + 1 : NULL;
}

static bool is_equal(const tc_fact *a, const tc_fact *b)
{
    return strcmp(a->value, b->value) == 0 && strcmp(a->key, b->key) == 0;
}

static bool has_same_subject(const tc_fact *a, const tc_fact *b)
{
    const char *a_path = path_of(a), *b_path = path_of(b);
    return strcmp(a->key, b->key) == 0 && (!a_path || !b_path || strcmp(a_path, b_path) == 0);
}

/* Takes the first fact that is still free and fits. */
static const tc_fact *take(const tc_manifest *from, bool *is_taken, const tc_fact *like,
                           bool (*fits)(const tc_fact *, const tc_fact *))
{
    for (size_t i = 0; i < from->n_facts; i++) {
        if (!is_taken[i] && fits(&from->facts[i], like)) {
            is_taken[i] = true;
            return &from->facts[i];
        }
    }
    return NULL;
}

static const char *value_of(const tc_fact *fact, tc_arena *arena)
{
    if (!fact)
        return NULL;
    const char *path = path_of(fact);
    return path ? tc_arena_string(arena, fact->value, (size_t)(path - 1 - fact->value))
                : fact->value;
}

const tc_fact_change *tc_diff_manifests(const tc_manifest *a, const tc_manifest *b, tc_arena *arena,
                                        size_t *n_changes)
{
    tc_fact_change *changes = TC_NEW(arena, tc_fact_change, a->n_facts + b->n_facts);
    bool *a_is_taken = TC_NEW(arena, bool, a->n_facts),
         *b_is_taken = TC_NEW(arena, bool, b->n_facts);
    *n_changes = 0;
    if (!changes || !a_is_taken || !b_is_taken)
        return NULL;
    for (size_t i = 0; i < a->n_facts; i++)
        a_is_taken[i] = take(b, b_is_taken, &a->facts[i], is_equal) != NULL;
    for (size_t i = 0; i < a->n_facts; i++) {
        const tc_fact *was = &a->facts[i];
        if (a_is_taken[i] || is_incidental(was))
            continue;
        const tc_fact *now = take(b, b_is_taken, was, has_same_subject);
        changes[(*n_changes)++] =
            (tc_fact_change){was->key, path_of(was), value_of(was, arena), value_of(now, arena)};
    }
    for (size_t i = 0; i < b->n_facts; i++) {
        const tc_fact *now = &b->facts[i];
        if (!b_is_taken[i] && !is_incidental(now))
            changes[(*n_changes)++] =
                (tc_fact_change){now->key, path_of(now), NULL, value_of(now, arena)};
    }
    return changes;
}

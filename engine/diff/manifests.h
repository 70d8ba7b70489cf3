/* Compares how two runs were made: their commands, tools and files. */
#ifndef TC_DIFF_MANIFESTS_H
#define TC_DIFF_MANIFESTS_H

#include "engine/trace/manifest.h"

/* A difference in how two runs were made. */
typedef struct {
    const char *key;
    const char *path;  /* for a file, whose values are then its hashes; else NULL */
    const char *a, *b; /* NULL: that run has no such line */
} tc_manifest_change;

/* Points into the manifests. Failure shows in the arena. */
const tc_manifest_change *tc_diff_manifests(const tc_manifest *a, const tc_manifest *b,
                                            tc_arena *arena, size_t *n_changes);

#endif

/* Numbers the points of users' sources that a case can reach: each line with code, and each way out
 * of a branch. Kernels that share a source share its points, whoever runs them.
 *
 * Kernels ask for their points as they are loaded. Then the map is sealed, and they count. */
#ifndef TC_COVERAGE_COVERAGE_H
#define TC_COVERAGE_COVERAGE_H

#include "engine/coverage/hits.h"
#include "engine/support/map.h"

typedef struct {
    uint32_t file, line;
    uint32_t branch; /* its number on the line, from 1; 0: the point is the line itself */
    uint32_t way;
} tc_point;

typedef struct {
    const char *path, *text;
} tc_covered_file;

typedef struct {
    size_t n_files, n_points;
    tc_covered_file *files;
    tc_point *points;
} tc_coverage_map;

/* Set the first three, and zero the rest. Running out of memory shows in the arena. */
typedef struct {
    tc_arena *arena;
    /* The user's file at a path, as the same text for every spelling; or no text if it is none. */
    tc_covered_file (*find_file)(void *context, const char *path);
    void *context;

    tc_coverage_map map;
    tc_hits hits;         /* since whoever runs the cases last cleared them */
    bool was_interrupted; /* an alarm ended a replay that counts, so its hits are missing */
    bool is_sealed;
    tc_map files_by_spelling, points_by_place;
} tc_coverage;

/* TC_NO_POINT if the file is not the user's, or if the point is new and the map is sealed. */
uint32_t tc_coverage_point(tc_coverage *coverage, const char *path, uint32_t line, uint32_t branch,
                           uint32_t way);
void tc_coverage_seal(tc_coverage *coverage);

#endif

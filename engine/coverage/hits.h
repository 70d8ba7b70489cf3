/* How often each of some numbered points was reached. Clearing and listing take time only for the
 * points that were. A zeroed one has room for none. */
#ifndef TC_COVERAGE_HITS_H
#define TC_COVERAGE_HITS_H

#include "engine/support/arena.h"

#define TC_NO_POINT UINT32_MAX

typedef struct {
    size_t n_points, n_reached;
    uint64_t *counts;  /* by point */
    uint32_t *reached; /* those whose count is not 0 */
} tc_hits;

/* Failure shows in the arena. */
tc_hits tc_hits_new(size_t n_points, tc_arena *arena);
void tc_hits_clear(tc_hits *hits);
/* Adds all of `from`, and clears it. */
void tc_hits_move(tc_hits *to, tc_hits *from);

/* A point for which there is no room, such as TC_NO_POINT, is not counted. */
static inline void tc_hits_add(tc_hits *hits, uint32_t point, uint64_t count)
{
    if (point >= hits->n_points || !count || hits->counts[point] > UINT64_MAX - count)
        return;
    if (!hits->counts[point])
        hits->reached[hits->n_reached++] = point;
    hits->counts[point] += count;
}

#endif

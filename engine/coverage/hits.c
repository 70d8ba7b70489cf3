/* Keeps a count for every point, and a list of those that have one. */
#include "engine/coverage/hits.h"

tc_hits tc_hits_new(size_t n_points, tc_arena *arena)
{
    const tc_hits hits = {n_points, 0, TC_NEW(arena, uint64_t, n_points),
                          TC_NEW(arena, uint32_t, n_points)};
    return hits.counts && hits.reached ? hits : (tc_hits){0};
}

void tc_hits_clear(tc_hits *hits)
{
    while (hits->n_reached)
        hits->counts[hits->reached[--hits->n_reached]] = 0;
}

void tc_hits_move(tc_hits *to, tc_hits *from)
{
    for (size_t i = 0; i < from->n_reached; i++)
        tc_hits_add(to, from->reached[i], from->counts[from->reached[i]]);
    tc_hits_clear(from);
}

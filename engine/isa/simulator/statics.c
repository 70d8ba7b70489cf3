/* Keeps a list for each tile, with a copy of each writable section that has been loaded there. */
#include "engine/isa/simulator/statics.h"

#include "engine/check/static_data.h"

#include <string.h>

typedef struct kept_segment {
    struct kept_segment *next;
    const void *identity;
    uint8_t bytes[];
} kept_segment;

static kept_segment **by_tile; /* NULL until a program has one to keep */

void tc_statics_forget(void)
{
    by_tile = NULL;
}

static kept_segment *find(const tc_turn *turn, const tc_segment *segment)
{
    kept_segment *kept = by_tile ? by_tile[turn->vertex->tile] : NULL;
    while (kept && kept->identity != segment->identity)
        kept = kept->next;
    return kept;
}

static kept_segment *add(const tc_turn *turn, const tc_segment *segment)
{
    tc_arena *arena = turn->program->arena;
    if (!by_tile)
        by_tile = TC_NEW(arena, kept_segment *, turn->program->device->n_tiles);
    kept_segment *kept = tc_arena_bytes(arena, sizeof *kept + segment->size_bytes);
    if (!by_tile || !kept)
        return NULL;
    *kept = (kept_segment){by_tile[turn->vertex->tile], segment->identity};
    return by_tile[turn->vertex->tile] = kept;
}

void tc_statics_load(const tc_turn *turn, const tc_linked *linked)
{
    for (size_t i = 0; i < linked->n_segments; i++) {
        const tc_segment *it = &linked->segments[i];
        const kept_segment *kept = find(turn, it);
        if (it->size_bytes)
            memcpy(turn->memory + it->address, kept ? kept->bytes : it->bytes, it->size_bytes);
    }
}

void tc_statics_share(const tc_turn *turn, const tc_linked *linked)
{
    for (size_t i = 0; i < linked->n_segments; i++) {
        const tc_segment *it = &linked->segments[i];
        if (it->is_writable && it->size_bytes)
            tc_static_data_enter(turn->checker, it->identity,
                                 (tc_interval){it->address, it->address + it->size_bytes});
    }
}

void tc_statics_keep(const tc_turn *turn, const tc_linked *linked)
{
    for (size_t i = 0; i < linked->n_segments; i++) {
        const tc_segment *it = &linked->segments[i];
        if (!it->is_writable)
            continue;
        kept_segment *kept = find(turn, it);
        if (kept || (kept = add(turn, it)))
            memcpy(kept->bytes, turn->memory + it->address, it->size_bytes);
    }
}

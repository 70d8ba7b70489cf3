/* One vertex's run on a simulated tile: its contexts, and what they share. */
#ifndef TC_ISA_CORE_TILE_RUN_H
#define TC_ISA_CORE_TILE_RUN_H

#include "engine/isa/core/common_state.h"
#include "engine/isa/core/core.h"
#include "engine/isa/core/stacks.h"
#include "engine/model/executor.h"

struct tc_tile_run {
    const tc_turn *turn;
    tc_arena *scratch; /* lasts for the turn */
    const tc_linked *linked;
    const tc_stacks *stacks;
    tc_site first_site;
    tc_interval state;
    bool was_stopped;

    tc_core cores[TC_CONTEXTS_MAX]; /* each is set up when it first starts */
    tc_activity activities[TC_CONTEXTS_MAX];
    /* Sets of contexts, with a bit for each. */
    uint8_t started, running;
    uint8_t unawaited; /* workers that have started since the last `sync` */

    tc_word debug_data;         /* $DBG_DATA, which all contexts share */
    tc_interval unknown_stores; /* holds every store of unknown bits */
    tc_interval lineage_memory; /* holds every word that has a lineage */
    /* A distance between fields was stored, and a copy of it could come back as a plain number. */
    bool has_lost_lineage;
    size_t n_notes;
    const char *notes[32]; /* those given */
    tc_common_state common;
};

static inline uint32_t tc_tile_run_address(const tc_tile_run *tile, uint32_t place)
{
    return tile->linked->code_address + 4 * place;
}

/* The cycle at which a context that has exited gave up its slot. */
static inline uint64_t tc_tile_run_end_cycle(const tc_tile_run *tile, uint32_t context)
{
    return tile->activities[context].start_cycle + tile->activities[context].cycles;
}

#endif

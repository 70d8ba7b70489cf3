/* One shadow serves all tiles, so each tile overwrites the stamps of the one before. In a program
 * that spans several tiles, this log keeps the site and the cycle of the stores that they name. */
#ifndef TC_CHECK_STORE_LOG_H
#define TC_CHECK_STORE_LOG_H

#include "engine/check/shadow.h"
#include "engine/check/window.h"
#include "engine/support/map.h"

typedef struct {
    tc_site site;
    uint64_t cycle;
    size_t step;
    const tc_vertex *vertex; /* NULL unless the log tells vertices apart */
} tc_store;

typedef struct tc_stored_words tc_stored_words;

/* A zeroed log is empty. */
typedef struct {
    tc_stored_words *latest;
    uint64_t n_added;
    tc_map by_place; /* so that a step that is repeated takes no more memory */

    /* Set these before adding. */
    size_t step;
    /* NULL, or the tile's vertices in this step; the last has the stamp `now`. */
    const tc_windows *vertices;
    size_t n_vertices;
    tc_stamp now;
} tc_store_log;

/* Adds every word of `reach` that has a live writer's mark. Running out of memory shows in the
 * arena. */
void tc_store_log_add(tc_store_log *log, const tc_shadow *shadow, uint32_t tile, tc_interval reach,
                      bool keeps_cycles, tc_arena *arena);
/* The last store to the word that holds `address`. Its site is TC_NO_SITE if there was none. */
tc_store tc_store_log_find(const tc_store_log *log, uint32_t tile, uint32_t address);

#endif

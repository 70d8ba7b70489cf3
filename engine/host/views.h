/* The memory that a replay (replay.h) runs on: copies of the bytes that a vertex's fields began
 * with, inside red zones. A view is host memory that is laid out like the tile's.
 *
 * A hook is told only a pointer, so the checked run cannot know which field a stray one came from.
 * A replay can, because each tensor lies in a view of its own: a pointer then gives both its tile
 * address and its tensor. */
#ifndef TC_HOST_VIEWS_H
#define TC_HOST_VIEWS_H

#include "engine/ipu/memory.h"
#include "engine/ipu/vertex.h"

/* Where a span lies on the host, if address a of its tile is at `origin + a`. While the views are
 * open, it is in its view instead. */
uint8_t *tc_span_pointer(tc_span span, uint8_t *origin);

typedef struct {
    tc_span span;
    tc_interval range;      /* with its overread, rounded out to what red zones can mark */
    const uint8_t *initial; /* the bytes of that range */
    uint32_t own_view;
    bool is_result; /* it is judged, or a later step may read it */
} tc_viewed_span;

/* It lasts for one vertex. */
typedef struct {
    size_t n_spans;
    tc_viewed_span *spans;
} tc_views;

/* Before the vertex runs on the tile. Running out of memory shows in the arena. */
tc_views tc_views_save(const tc_vertex *vertex, const uint8_t *tile, tc_arena *arena);
/* Fills the views, and returns an origin for tc_span_pointer. Unless they `are_apart`, one view
 * holds all the spans, as the tile does. NULL: out of memory. */
uint8_t *tc_views_open(tc_views views, bool are_apart);
void tc_views_close(tc_views views);

/* The rest is for open views. The byte of a span at a tile address: */
uint8_t *tc_views_byte(uint32_t address);
/* Whether a pointer leads into any view, and if so to which tile address. */
bool tc_views_locate(uintptr_t pointer, uint32_t *address);
/* The nearest span in such a pointer's view; NULL if that view has none. */
const tc_viewed_span *tc_views_nearest(tc_views views, uintptr_t pointer);

#endif

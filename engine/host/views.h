/* A hook is told only a pointer, so it cannot know which field a stray one was computed from. A
 * user's kernel therefore gets each tensor in a view of its own: host memory that is laid out like
 * the tile's, but lies far from the other views. A pointer then gives both its tile address and its
 * tensor. A vertex's bytes are copied into the views before it runs, and back afterwards.
 *
 * Built-in kernels work on the tile's own bytes, which count as view 0. */
#ifndef TC_HOST_VIEWS_H
#define TC_HOST_VIEWS_H

#include "engine/ipu/memory.h"
#include "engine/ipu/vertex.h"

/* Address a of view v is at `origin + (v << TC_VIEW_SHIFT) + a`. */
enum { TC_VIEW_SHIFT = 24, TC_VIEW_ADDRESS_MASK = (1 << 20) - 1 };

/* The view that holds each word of the running vertex's fields; 0 for every other word. */
extern __attribute__((visibility("hidden"))) uint8_t tc_view_of_word[TC_VIEW_ADDRESS_MASK / 4 + 1];

/* Where a span lies on the host. */
uint8_t *tc_span_pointer(tc_span span, uint8_t *origin);

typedef struct {
    uint32_t view;
    int64_t address; /* outside the tile's memory, if the pointer is */
} tc_view_place;
tc_view_place tc_view_locate(const void *pointer, uintptr_t origin);

/* The bytes of a span and of its overread, in whole words. */
typedef struct {
    const tc_field *field;
    tc_span span;
    tc_interval words;
    uint32_t view;
    uint8_t *bytes;         /* in the view, indexed by tile address */
    const uint8_t *initial; /* what the words held when the vertex began */
} tc_viewed_span;

/* It lasts for one vertex. */
typedef struct {
    uint8_t *origin, *tile;
    size_t n_spans;
    tc_viewed_span *spans;
    bool has_strayed;
    uint32_t stray_view;
    tc_interval stray_store; /* words that have yet to go to where they belong */
} tc_views;

/* False: out of memory. Otherwise they must be closed. */
bool tc_views_open(tc_views *views, const tc_vertex *vertex, uint8_t *tile, tc_arena *arena);
/* The nearest span of a place's view, unless its word is that view's own; or NULL. */
const tc_viewed_span *tc_views_left_behind(const tc_views *views, tc_view_place place);
/* Before an access that lies within the tile's memory: makes any words of it that are not its
 * view's own act as the tile's. Once `has_strayed` is set, every access must come here. */
void tc_views_follow(tc_views *views, tc_view_place place, size_t size_bytes, bool is_store);
/* Copies the bytes back to the tile. */
void tc_views_store(tc_views *views);
/* Gives the views their initial bytes again, and leaves the tile as it is. */
void tc_views_rewind(const tc_views *views);
void tc_views_close(const tc_views *views);

#endif

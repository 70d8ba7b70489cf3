/* A window is the memory behind one span of a vertex's field. A vertex may touch only its windows,
 * and a finding names an address by the nearest of them. An area is a window with no tensor, such
 * as a stack; its field gives only a name and a role. */
#ifndef TC_CHECK_WINDOW_H
#define TC_CHECK_WINDOW_H

#include "engine/check/shadow.h"
#include "engine/ipu/vertex.h"
#include "engine/support/phrase.h"

/* An address for a fault that concerns no memory. */
enum { TC_NO_ADDRESS = -1 };

typedef struct {
    const tc_field *field;
    tc_span span;
    tc_interval bounds;
    tc_interval reach; /* the bounds, and every stray access that is blamed on this span */
    enum { TC_UNUSED, TC_LOADED_WHOLE, TC_STORED_WHOLE } whole_use; /* see whole.h */
    tc_stamp whole_stamp;
} tc_window;

typedef struct {
    size_t n_items;
    tc_window *items;
    const tc_vertex *vertex;
} tc_windows;

/* Of a placed vertex. Running out of memory shows in the arena. */
tc_windows tc_windows_of(const tc_vertex *vertex, tc_arena *arena);
/* The window that holds an address, or else the nearest. NULL if there is none, or if the address
 * is too far from the tile to have been computed from a field. */
tc_window *tc_windows_near(tc_windows windows, int64_t address);

/* Not for an area. The index, in the whole tensor, of the element at an address. It may lie outside
 * the tensor. */
int64_t tc_window_index(const tc_window *window, int64_t address);
/* The element at an address, by a window or NULL: "dst[7]", or "dst[-1]" outside it. */
tc_phrase tc_window_name_element(const tc_window *window, int64_t address);
/* "2 bytes before the start", or "just past the end" */
tc_phrase tc_name_distance(uint64_t n_bytes, bool is_before);
/* "2 bytes past the end of its 7 elements" */
tc_phrase tc_window_name_distance(const tc_window *window, uint32_t address);

#endif

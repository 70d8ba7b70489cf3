/* The memory outside the tile that belongs to a kernel's executable or library. */
#ifndef TC_HOST_IMAGE_H
#define TC_HOST_IMAGE_H

#include "engine/support/arena.h"

#include <string.h>

/* Host addresses start .. end - 1. */
typedef struct {
    uintptr_t start, end;
} tc_extent;

typedef struct tc_tile_statics tc_tile_statics;

typedef struct {
    tc_extent whole;        /* from its first constant to its last, with the code among them */
    tc_extent constants[8]; /* may be read */
    size_t n_constants;
    tc_extent statics;               /* may be read and written */
    tc_extent constructors;          /* a table of functions; see constructors.h */
    tc_tile_statics *tile_statics;   /* NULL for built-in kernels */
    void (*keep_nan_payloads)(void); /* of <tilecheck/floats.h>; may be NULL */
} tc_image;

/* Of the loaded file that holds `address`; it has no tile_statics yet. */
tc_image tc_image_find(const void *address);
/* Built-in kernels have constants but no statics, which would lie among the engine's. */
const tc_image *tc_image_of_built_ins(void);
bool tc_image_holds_constant(const tc_image *image, const void *start, size_t size_bytes);

/* Its code, its constants and its static variables. */
static inline tc_extent tc_image_extent(const tc_image *image)
{
    return (tc_extent){image->whole.start, TC_MAX(image->whole.end, image->statics.end)};
}

static inline size_t tc_extent_bytes(tc_extent extent)
{
    return extent.end - extent.start;
}

static inline void *tc_extent_pointer(tc_extent extent)
{
    return (void *)extent.start; /* NOLINT(performance-no-int-to-ptr) */
}

/* A copy of its bytes; NULL if memory runs out. */
static inline void *tc_extent_save(tc_extent extent, tc_arena *arena)
{
    return tc_arena_copy(arena, tc_extent_pointer(extent), tc_extent_bytes(extent));
}

static inline void tc_extent_restore(tc_extent extent, const void *saved)
{
    memcpy(tc_extent_pointer(extent), saved, tc_extent_bytes(extent));
}

static inline bool tc_extent_holds(tc_extent extent, uintptr_t start, size_t size_bytes)
{
    return start >= extent.start && start <= extent.end && size_bytes <= extent.end - start;
}

#endif

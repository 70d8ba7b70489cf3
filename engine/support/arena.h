/* An arena is memory that is freed all at once. Whatever a case allocates dies with the case, so
 * error paths have nothing to free. A zeroed tc_arena is ready to use.
 *
 * Failure is sticky: after one NULL, `failed` stays set until the next reset, so a long run of
 * calls that tolerate NULL needs one check at its end. */
#ifndef TC_SUPPORT_ARENA_H
#define TC_SUPPORT_ARENA_H

#include "engine/support/common.h"

#include <stdarg.h>
#include <string.h>

typedef struct tc_arena_block tc_arena_block;
typedef struct {
    tc_arena_block *blocks, *spare;
    uint8_t *next, *end;
    bool failed;
} tc_arena;

enum { TC_ARENA_ALIGNMENT = 16 };

/* tc_arena_bytes, for a size that the open block has no room for. */
void *tc_arena_bytes_from_new_block(tc_arena *arena, size_t size_bytes);

/* Not zeroed: for buffers that are filled at once. */
static inline void *tc_arena_bytes(tc_arena *arena, size_t size_bytes)
{
    /* The room is a multiple of the alignment, so the rounded size fits too. */
    if (size_bytes >= (uintptr_t)arena->end - (uintptr_t)arena->next)
        return tc_arena_bytes_from_new_block(arena, size_bytes);
    uint8_t *bytes = arena->next;
    arena->next += tc_round_up(size_bytes, TC_ARENA_ALIGNMENT);
    return bytes;
}

/* Zeroed and aligned; NULL on overflow or when memory runs out, never for n = 0. */
static inline void *tc_arena_array(tc_arena *arena, size_t n, size_t size)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(n, size, &size_bytes))
        size_bytes = SIZE_MAX / 2; /* which is refused */
    void *bytes = tc_arena_bytes(arena, size_bytes);
    return bytes ? memset(bytes, 0, size_bytes) : NULL;
}
#define TC_NEW(arena, type, n) ((type *)tc_arena_array((arena), (n), sizeof(type)))

static inline void *tc_arena_copy(tc_arena *arena, const void *bytes, size_t size_bytes)
{
    void *copy = tc_arena_bytes(arena, size_bytes);
    return copy && size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *tc_arena_string(tc_arena *arena, const char *text, size_t length);
char *tc_arena_printf(tc_arena *arena, const char *fmt, ...) TC_PRINTF(2, 3);
char *tc_arena_vprintf(tc_arena *arena, const char *fmt, va_list args) TC_PRINTF(2, 0);

/* Returns `items` (NULL at first), or a copy, with room for one more than `count`. The array must
 * have been grown by this function alone, one item at a time. */
static inline void *tc_arena_grow(tc_arena *arena, void *items, size_t count, size_t size)
{
    enum { FIRST_CAPACITY = 4 };
    /* Capacities are powers of two, so the count alone tells when an array is full. */
    const bool is_full = !items || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return items;
    void *grown = tc_arena_array(arena, count ? 2 * count : FIRST_CAPACITY, size);
    return grown && items ? memcpy(grown, items, count * size) : grown;
}

void tc_arena_reset(tc_arena *arena); /* keeps a few blocks for the next case */
void tc_arena_free(tc_arena *arena);

#endif

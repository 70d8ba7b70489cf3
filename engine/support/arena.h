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

enum { TC_ARENA_ALIGNMENT = 16, TC_ARENA_FIRST_CAPACITY = 4 };

/* The slow halves of the inline functions below, which are also the only ones that can fail. */
void *tc_arena_bytes_slowly(tc_arena *arena, size_t size_bytes);
void *tc_arena_array_slowly(tc_arena *arena, size_t n, size_t size);
void *tc_arena_copy_slowly(tc_arena *arena, const void *bytes, size_t size_bytes);
void *tc_arena_grow_slowly(tc_arena *arena, const void *items, size_t count, size_t size);

/* The room is a multiple of the alignment, so the rounded size fits too. */
static inline bool tc_arena_has_room(const tc_arena *arena, size_t size_bytes)
{
    return size_bytes < (uintptr_t)arena->end - (uintptr_t)arena->next;
}

/* Not zeroed: for buffers that are filled at once. */
static inline void *tc_arena_bytes(tc_arena *arena, size_t size_bytes)
{
    if (!tc_arena_has_room(arena, size_bytes))
        return tc_arena_bytes_slowly(arena, size_bytes);
    uint8_t *bytes = arena->next;
    arena->next += tc_round_up(size_bytes, TC_ARENA_ALIGNMENT);
    return bytes;
}

/* Zeroed and aligned; NULL on overflow or when memory runs out, never for n = 0. */
static inline void *tc_arena_array(tc_arena *arena, size_t n, size_t size)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(n, size, &size_bytes) || !tc_arena_has_room(arena, size_bytes))
        return tc_arena_array_slowly(arena, n, size);
    return memset(tc_arena_bytes(arena, size_bytes), 0, size_bytes);
}
#define TC_NEW(arena, type, n) ((type *)tc_arena_array((arena), (n), sizeof(type)))

static inline void *tc_arena_copy(tc_arena *arena, const void *bytes, size_t size_bytes)
{
    if (size_bytes == 0 || !tc_arena_has_room(arena, size_bytes))
        return tc_arena_copy_slowly(arena, bytes, size_bytes);
    return memcpy(tc_arena_bytes(arena, size_bytes), bytes, size_bytes);
}

char *tc_arena_string(tc_arena *arena, const char *text, size_t length);
char *tc_arena_printf(tc_arena *arena, const char *fmt, ...) TC_PRINTF(2, 3);
char *tc_arena_vprintf(tc_arena *arena, const char *fmt, va_list args) TC_PRINTF(2, 0);

/* Returns `items` (NULL at first), or a copy, with room for one more than `count`. The array must
 * have been grown by this function alone, one item at a time. */
static inline void *tc_arena_grow(tc_arena *arena, void *items, size_t count, size_t size)
{
    if (!items && count == 0)
        return tc_arena_array(arena, TC_ARENA_FIRST_CAPACITY, size);
    /* Capacities are powers of two, so the count alone tells when an array is full. */
    const bool is_full = count >= TC_ARENA_FIRST_CAPACITY && (count & (count - 1)) == 0;
    return !items || is_full ? tc_arena_grow_slowly(arena, items, count, size) : items;
}

void tc_arena_reset(tc_arena *arena); /* keeps a few blocks for the next case */
void tc_arena_free(tc_arena *arena);

#endif

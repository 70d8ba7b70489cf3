/* An arena is memory that is freed all at once. Whatever a case allocates dies with the case, so
 * error paths have nothing to free. A zeroed tc_arena is ready to use.
 *
 * Failure is sticky: after one NULL, `failed` stays set until the next reset, so a long run of
 * calls that tolerate NULL needs one check at its end. */
#ifndef TC_SUPPORT_ARENA_H
#define TC_SUPPORT_ARENA_H

#include "engine/support/common.h"

#include <stdarg.h>

typedef struct tc_arena_block tc_arena_block;
typedef struct {
    tc_arena_block *blocks, *spare;
    uint8_t *next, *end;
    bool failed;
} tc_arena;

/* Zeroed and 16-byte aligned; NULL on overflow or when memory runs out, never for n = 0. */
void *tc_arena_array(tc_arena *arena, size_t n, size_t size);
#define TC_NEW(arena, type, n) ((type *)tc_arena_array((arena), (n), sizeof(type)))
/* Not zeroed: for large buffers that are filled at once. */
void *tc_arena_bytes(tc_arena *arena, size_t size_bytes);
void *tc_arena_copy(tc_arena *arena, const void *bytes, size_t size_bytes);
char *tc_arena_string(tc_arena *arena, const char *text, size_t length);
char *tc_arena_printf(tc_arena *arena, const char *fmt, ...) TC_PRINTF(2, 3);
char *tc_arena_vprintf(tc_arena *arena, const char *fmt, va_list args) TC_PRINTF(2, 0);

/* Returns `items` (NULL at first), or a copy, with room for one more than `count`. The array must
 * have been grown by this function alone, one item at a time. */
void *tc_arena_grow(tc_arena *arena, void *items, size_t count, size_t size);

void tc_arena_reset(tc_arena *arena); /* keeps a few blocks for the next case */
void tc_arena_free(tc_arena *arena);

#endif

/* Hands out memory from large blocks, and reuses some of them after a reset. */
#include "engine/support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer every allocation is a block of its own, so that overruns are seen. */
#ifdef TC_SANITIZED
enum { BLOCK_BYTES = 0, SPARE_BYTES_MAX = 0 };
#else
enum { BLOCK_BYTES = 64 * 1024, SPARE_BYTES_MAX = 4 * 1024 * 1024 };
#endif
enum { CACHE_LINE_BYTES = 64 };

struct tc_arena_block {
    tc_arena_block *next;
    size_t size_bytes;
    _Alignas(CACHE_LINE_BYTES) uint8_t bytes[]; /* for the vector loops over large buffers */
};

static void *fail(tc_arena *arena)
{
    arena->failed = true;
    return NULL;
}

static tc_arena_block *take_block(tc_arena *arena, size_t size_bytes)
{
    for (tc_arena_block **link = &arena->spare; *link; link = &(*link)->next) {
        tc_arena_block *block = *link;
        if (block->size_bytes >= size_bytes && block->size_bytes / 2 <= size_bytes) {
            *link = block->next;
            return block;
        }
    }
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE_BYTES, sizeof(tc_arena_block) + size_bytes) != 0)
        return NULL;
    tc_arena_block *block = memory;
    block->size_bytes = size_bytes;
    return block;
}

void *tc_arena_bytes_slowly(tc_arena *arena, size_t size_bytes)
{
    if (size_bytes > SIZE_MAX / 4)
        return fail(arena);
    const bool is_large = size_bytes + 1 > BLOCK_BYTES / 4;
    tc_arena_block *block = take_block(arena, is_large ? size_bytes : BLOCK_BYTES);
    if (!block)
        return fail(arena);
    block->next = arena->blocks;
    arena->blocks = block;
    if (!is_large) {
        arena->next = block->bytes + tc_round_up(size_bytes, TC_ARENA_ALIGNMENT);
        arena->end = block->bytes + BLOCK_BYTES;
    }
    return block->bytes;
}

void *tc_arena_array_slowly(tc_arena *arena, size_t n, size_t size)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(n, size, &size_bytes))
        return fail(arena);
    void *bytes = tc_arena_bytes(arena, size_bytes);
    return bytes ? memset(bytes, 0, size_bytes) : NULL;
}

void *tc_arena_copy_slowly(tc_arena *arena, const void *bytes, size_t size_bytes)
{
    void *copy = tc_arena_bytes(arena, size_bytes);
    return copy && size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

void *tc_arena_grow_slowly(tc_arena *arena, const void *items, size_t count, size_t size)
{
    void *grown = tc_arena_array(arena, 2 * count, size);
    return grown && items ? memcpy(grown, items, count * size) : grown;
}

char *tc_arena_string(tc_arena *arena, const char *text, size_t length)
{
    char *copy = tc_arena_bytes(arena, length + 1);
    if (!copy)
        return NULL;
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *tc_arena_vprintf(tc_arena *arena, const char *fmt, va_list args)
{
    char small[256];
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(small, sizeof small, fmt, args);
    char *text = length < 0 ? fail(arena) : tc_arena_bytes(arena, (size_t)length + 1);
    if (text && (size_t)length < sizeof small)
        memcpy(text, small, (size_t)length + 1);
    else if (text)
        vsnprintf(text, (size_t)length + 1, fmt, again);
    va_end(again);
    return text;
}

char *tc_arena_printf(tc_arena *arena, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    char *text = tc_arena_vprintf(arena, fmt, args);
    va_end(args);
    return text;
}

static void free_blocks(tc_arena_block *block)
{
    while (block) {
        tc_arena_block *next = block->next;
        free(block);
        block = next;
    }
}

void tc_arena_reset(tc_arena *arena)
{
    tc_arena_block *const only = arena->blocks && !arena->blocks->next ? arena->blocks : NULL;
    if (only && arena->next) {
        arena->next = only->bytes;
        arena->failed = false;
        return;
    }
    tc_arena_block *lists[] = {arena->blocks, arena->spare};
    *arena = (tc_arena){0};
    size_t kept_bytes = 0;
    for (size_t i = 0; i < TC_COUNT(lists); i++) {
        for (tc_arena_block *block = lists[i], *next; block; block = next) {
            next = block->next;
            if (kept_bytes + block->size_bytes + 1 > SPARE_BYTES_MAX) {
                free(block);
                continue;
            }
            kept_bytes += block->size_bytes;
            block->next = arena->spare;
            arena->spare = block;
        }
    }
}

void tc_arena_free(tc_arena *arena)
{
    free_blocks(arena->blocks);
    free_blocks(arena->spare);
    *arena = (tc_arena){0};
}

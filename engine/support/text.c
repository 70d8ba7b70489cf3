/* Grows a text's buffer as it fills, and keeps it terminated. */
#include "engine/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool tc_text_grow(tc_text *text, size_t length)
{
    const size_t capacity = TC_MAX(text->length + length + 1, 2 * text->capacity + 128);
    const bool is_sane = !text->failed && length <= SIZE_MAX / 4 - text->length;
    char *bytes = is_sane ? realloc(text->bytes, capacity) : NULL;
    text->failed = !bytes;
    if (bytes) {
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return bytes != NULL;
}

void tc_text_printf(tc_text *text, const char *fmt, ...)
{
    char small[256];
    va_list args;
    va_start(args, fmt);
    const int length = vsnprintf(small, sizeof small, fmt, args);
    va_end(args);
    char *room = tc_text_extend(text, length < 0 ? SIZE_MAX : (size_t)length);
    if (room && (size_t)length < sizeof small) {
        memcpy(room, small, (size_t)length);
    } else if (room) {
        va_start(args, fmt);
        vsnprintf(room, (size_t)length + 1, fmt, args);
        va_end(args);
    }
}

const char *tc_text_string(const tc_text *text)
{
    return text->bytes ? text->bytes : "";
}

void tc_text_free(tc_text *text)
{
    free(text->bytes);
    *text = (tc_text){0};
}

const char *tc_text_take(tc_text *text, tc_arena *arena)
{
    arena->failed |= text->failed;
    const char *kept = tc_arena_string(arena, text->bytes, text->length);
    tc_text_free(text);
    return arena->failed ? NULL : kept;
}

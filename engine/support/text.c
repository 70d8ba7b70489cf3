/* Grows a text's buffer as it fills, and keeps it terminated. */
#include "engine/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *tc_text_extend(tc_text *text, size_t length)
{
    if (text->failed || length > SIZE_MAX / 4 - text->length) {
        text->failed = true;
        return NULL;
    }
    const size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        const size_t capacity = TC_MAX(needed, 2 * text->capacity + 128);
        char *bytes = realloc(text->bytes, capacity);
        if (!bytes) {
            text->failed = true;
            return NULL;
        }
        text->bytes = bytes;
        text->capacity = capacity;
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void tc_text_append(tc_text *text, const void *bytes, size_t length)
{
    char *room = tc_text_extend(text, length);
    if (room && length)
        memcpy(room, bytes, length);
}

void tc_text_puts(tc_text *text, const char *string)
{
    tc_text_append(text, string, strlen(string));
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

void tc_text_truncate(tc_text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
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

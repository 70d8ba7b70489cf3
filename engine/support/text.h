/* A tc_text is a growing buffer of text or bytes. A zeroed one is empty. Running out of memory is
 * sticky: appends then do nothing, and the owner checks `failed` once. */
#ifndef TC_SUPPORT_TEXT_H
#define TC_SUPPORT_TEXT_H

#include "engine/support/arena.h"
#include "engine/support/digits.h"

#include <string.h>

typedef struct {
    char *bytes; /* NUL-terminated unless NULL */
    size_t length, capacity;
    bool failed;
} tc_text;

/* Makes room for `length` more bytes and a NUL. */
bool tc_text_grow(tc_text *text, size_t length);

/* Adds `length` unset bytes for the caller to fill; NULL on failure. */
static inline char *tc_text_extend(tc_text *text, size_t length)
{
    if ((length >= text->capacity - text->length || text->failed) && !tc_text_grow(text, length))
        return NULL;
    char *room = text->bytes + text->length;
    text->length += length;
    room[length] = '\0';
    return room;
}

static inline void tc_text_append(tc_text *text, const void *bytes, size_t length)
{
    char *room = tc_text_extend(text, length);
    if (room && length)
        tc_copy_short(room, bytes, length);
}

static inline void tc_text_puts(tc_text *text, const char *string)
{
    tc_text_append(text, string, strlen(string));
}

void tc_text_printf(tc_text *text, const char *fmt, ...) TC_PRINTF(2, 3);
const char *tc_text_string(const tc_text *text); /* never NULL; valid until the next change */
static inline void tc_text_truncate(tc_text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

static inline void tc_text_put_number(tc_text *text, uint64_t number)
{
    char *room = tc_text_extend(text, TC_DIGITS_MAX);
    if (room)
        tc_text_truncate(text, (size_t)(tc_digits_put(room, number) - text->bytes));
}

void tc_text_free(tc_text *text);
/* Moves the text into an arena. If either ran out of memory, the arena fails and this is NULL. */
const char *tc_text_take(tc_text *text, tc_arena *arena);

#endif

/* A tc_text is a growing buffer of text or bytes. A zeroed one is empty. Running out of memory is
 * sticky: appends then do nothing, and the owner checks `failed` once. */
#ifndef TC_SUPPORT_TEXT_H
#define TC_SUPPORT_TEXT_H

#include "engine/support/arena.h"

typedef struct {
    char *bytes; /* NUL-terminated unless NULL */
    size_t length, capacity;
    bool failed;
} tc_text;

void tc_text_append(tc_text *text, const void *bytes, size_t length);
void tc_text_puts(tc_text *text, const char *string);
void tc_text_printf(tc_text *text, const char *fmt, ...) TC_PRINTF(2, 3);
/* Adds `length` unset bytes for the caller to fill; NULL on failure. */
char *tc_text_extend(tc_text *text, size_t length);
const char *tc_text_string(const tc_text *text); /* never NULL; valid until the next change */
void tc_text_truncate(tc_text *text, size_t length);
void tc_text_free(tc_text *text);
/* Moves the text into an arena. If either ran out of memory, the arena fails and this is NULL. */
const char *tc_text_take(tc_text *text, tc_arena *arena);

#endif

/* A phrase is a few words of a message. It is a value, so it can be made inside a call of
 * printf. */
#ifndef TC_SUPPORT_PHRASE_H
#define TC_SUPPORT_PHRASE_H

#include "engine/support/common.h"

typedef struct {
    char text[320]; /* what does not fit is cut */
} tc_phrase;

void tc_phrase_add(tc_phrase *phrase, const char *fmt, ...) TC_PRINTF(2, 3);

/* What comes before item `i` of `count` in "a, b or c". */
static inline const char *tc_phrase_or(size_t i, size_t count)
{
    return i == 0 ? "" : i + 1 < count ? ", " : " or ";
}

#endif

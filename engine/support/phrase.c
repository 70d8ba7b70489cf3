/* Appends formatted text to a phrase, without ever overrunning it. */
#include "engine/support/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tc_phrase_add(tc_phrase *phrase, const char *fmt, ...)
{
    const size_t used = strlen(phrase->text);
    va_list args;
    va_start(args, fmt);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, fmt, args);
    va_end(args);
}

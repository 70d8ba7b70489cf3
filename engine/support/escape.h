/* Keeps users' text as text wherever it is written. Any bytes are accepted, invalid UTF-8 too. */
#ifndef TC_SUPPORT_ESCAPE_H
#define TC_SUPPORT_ESCAPE_H

#include "engine/support/text.h"

#include <stdio.h>

/* A JSON string with its quotes. '<' is escaped too, so it may stand inside an HTML script. */
void tc_escape_json(tc_text *out, const char *text);
/* The same, but '<' stays as it is. */
void tc_escape_plain_json(tc_text *out, const char *text);
/* XML or HTML content or attribute value. What XML 1.0 forbids becomes U+FFFD. */
void tc_escape_xml(tc_text *out, const char *text);
/* One word of a shell command, quoted only if it must be. */
void tc_escape_shell(tc_text *out, const char *text);
/* Bytes outside A-Za-z0-9_.+- as %XX: a part of a case id. */
void tc_escape_id(tc_text *out, const char *text);

/* printf for people: control characters other than newline and tab appear as \xNN. */
void tc_print(FILE *out, const char *fmt, ...) TC_PRINTF(2, 3);

#endif

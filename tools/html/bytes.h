/* Gathers the picture of a case's bytes: the rows of its tensors and guards that are at fault. */
#ifndef TC_HTML_BYTES_H
#define TC_HTML_BYTES_H

#include "engine/support/json.h"
#include "engine/trace/record.h"

/* Adds the key "bytes". With a `rival`, the other side of a diff, bytes are marked where they
 * differ from it; else where they are wrong. */
void tc_html_bytes(tc_json *json, const tc_record *record, const tc_record *rival, tc_arena *arena);

#endif

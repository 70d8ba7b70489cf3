/* Gathers the picture of where a case's tensors lie on a few of its tiles. */
#ifndef TC_HTML_MEMORY_H
#define TC_HTML_MEMORY_H

#include "engine/support/json.h"
#include "engine/trace/record.h"

/* Adds the key "memory", unless nothing was placed. */
void tc_html_memory(tc_json *json, const tc_record *record, tc_arena *arena);

#endif

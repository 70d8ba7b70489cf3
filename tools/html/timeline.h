/* Gathers the picture of a case's timeline, on a few tiles of each step. */
#ifndef TC_HTML_TIMELINE_H
#define TC_HTML_TIMELINE_H

#include "engine/support/json.h"
#include "engine/trace/record.h"

/* Adds the key "timeline", unless the case has no steps. */
void tc_html_timeline(tc_json *json, const tc_record *record, tc_arena *arena);

#endif

/* Gathers what a page shows of one case, as JSON. Each picture has a bounded size. */
#ifndef TC_HTML_DETAIL_H
#define TC_HTML_DETAIL_H

#include "engine/support/json.h"
#include "tools/html/side.h"

/* Adds one object. `rival` is the other side of a diff, or NULL. Failure shows in the writer's text
 * and the arena. */
void tc_html_detail(tc_json *json, const char *key, const tc_page_side *side,
                    const tc_record *record, const tc_record *rival, tc_arena *arena);

#endif

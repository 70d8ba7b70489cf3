/* Gives the page the profiles and last instructions of a case that ran assembly. */
#ifndef TC_HTML_ASSEMBLY_H
#define TC_HTML_ASSEMBLY_H

#include "engine/support/json.h"
#include "engine/trace/record.h"

/* Adds the keys "profiles" and "histories", if the record has any. */
void tc_html_assembly(tc_json *json, const tc_record *record, tc_arena *arena);

#endif

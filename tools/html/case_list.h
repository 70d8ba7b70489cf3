/* The page's list of cases, packed so that it holds well over 100,000. script/cases.js unpacks it.
 */
#ifndef TC_HTML_CASE_LIST_H
#define TC_HTML_CASE_LIST_H

#include "engine/support/map.h"
#include "tools/html/listed_case.h"
#include "tools/html/part.h"

typedef struct {
    tc_page_part rows;
    tc_text last_id;
    uint64_t last_order;
} tc_case_rows;

/* Set the arena, in which failure shows, and zero the rest. */
typedef struct {
    tc_arena *arena;
    tc_case_rows by_share[TC_SHARE_COUNT];
    tc_page_part phrases; /* kinds and notes, which rows give by number */
    tc_map phrase_numbers;
} tc_case_list;

bool tc_case_list_has_room(const tc_case_list *list, tc_page_share share);
/* Returns whether the case was listed. */
bool tc_case_list_add(tc_case_list *list, tc_page_share share, const tc_page_case *c);
/* Adds two keys to an open object. To stay within the limit, it leaves out good cases first. */
void tc_case_list_put(tc_json *json, tc_case_list *list, size_t limit_bytes);
void tc_case_list_free(tc_case_list *list);

#endif

/* Remembers which cases to draw, and at the end draws as many as the page has room for. */
#ifndef TC_HTML_DETAIL_QUEUE_H
#define TC_HTML_DETAIL_QUEUE_H

#include "engine/support/error.h"
#include "engine/support/json.h"
#include "tools/html/listed_case.h"

/* Reads a case again, and writes one JSON object. */
typedef struct {
    bool (*draw)(void *context, tc_page_spot spot, tc_json *json, tc_error *err);
    void *context;
} tc_page_drawer;

typedef struct {
    size_t n_spots, n_tried, n_refused;
    tc_page_spot *spots;
} tc_waiting_details;

/* Set the arena, in which failure shows, and zero the rest. */
typedef struct {
    tc_arena *arena;
    tc_waiting_details by_share[TC_SHARE_COUNT];
} tc_detail_queue;

void tc_detail_queue_add(tc_detail_queue *queue, tc_page_share share, tc_page_spot spot);
/* Adds the key "details" to an open object, for as long as its whole text is within the limit. */
bool tc_detail_queue_put(tc_json *json, tc_detail_queue *queue, tc_page_drawer drawer,
                         size_t limit_bytes, tc_error *err);

#endif

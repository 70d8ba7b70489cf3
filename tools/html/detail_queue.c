/* Each share first gets a part of the room, so that none is crowded out. What is left then goes to
 * them in their order. */
#include "tools/html/detail_queue.h"

enum {
    SPOTS_MAX = 16384, /* of a share: more could never fit */
    REFUSALS_MAX = 8,
    EXAMPLES_PARTS = 4, /* where each other share has one */
    ALL_PARTS = EXAMPLES_PARTS + TC_SHARE_COUNT - 1,
};

void tc_detail_queue_add(tc_detail_queue *queue, tc_page_share share, tc_page_spot spot)
{
    tc_waiting_details *own = &queue->by_share[share];
    tc_page_spot *spots = own->n_spots < SPOTS_MAX
                              ? tc_arena_grow(queue->arena, own->spots, own->n_spots, sizeof spot)
                              : NULL;
    if (!spots)
        return;
    own->spots = spots;
    spots[own->n_spots++] = spot;
}

static bool is_drawn_example(const tc_detail_queue *queue, tc_page_spot spot)
{
    const tc_waiting_details *examples = &queue->by_share[TC_SHARE_EXAMPLES];
    for (size_t i = 0; i < examples->n_tried; i++)
        if (examples->spots[i].section == spot.section &&
            memcmp(examples->spots[i].positions, spot.positions, sizeof spot.positions) == 0)
            return true;
    return false;
}

typedef struct {
    tc_json *json;
    tc_detail_queue *queue;
    tc_page_drawer drawer;
    size_t limit_bytes;
} filler;

/* Stops once the text has reached `enough_bytes`. */
static bool draw_share(const filler *f, tc_page_share share, size_t enough_bytes, tc_error *err)
{
    tc_waiting_details *own = &f->queue->by_share[share];
    const tc_text *text = f->json->text;
    for (; own->n_tried < own->n_spots && own->n_refused < REFUSALS_MAX &&
           text->length < enough_bytes;
         own->n_tried++) {
        const tc_page_spot spot = own->spots[own->n_tried];
        if (is_drawn_example(f->queue, spot))
            continue;
        const tc_json_mark start = tc_json_mark_here(f->json);
        tc_json_break_line(f->json);
        if (!f->drawer.draw(f->drawer.context, spot, f->json, err))
            return false;
        if (text->length > f->limit_bytes) {
            tc_json_rewind(f->json, start);
            own->n_refused++;
        }
    }
    return true;
}

bool tc_detail_queue_put(tc_json *json, tc_detail_queue *queue, tc_page_drawer drawer,
                         size_t limit_bytes, tc_error *err)
{
    const filler f = {json, queue, drawer, limit_bytes};
    const size_t part_bytes = (limit_bytes - TC_MIN(limit_bytes, json->text->length)) / ALL_PARTS;
    bool ok = true;
    tc_json_open_array(json, "details");
    for (tc_page_share share = 0; ok && share < TC_SHARE_COUNT; share++) {
        const size_t n_parts = share == TC_SHARE_EXAMPLES ? EXAMPLES_PARTS : 1;
        ok = draw_share(&f, share, json->text->length + n_parts * part_bytes, err);
    }
    for (tc_page_share share = 0; ok && share < TC_SHARE_COUNT; share++)
        ok = draw_share(&f, share, limit_bytes, err);
    if (ok)
        tc_json_close(json);
    return ok;
}

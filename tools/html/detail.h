/* What the page shows of one case, as JSON. Each picture has a bounded size. */
#ifndef TC_HTML_DETAIL_H
#define TC_HTML_DETAIL_H

#include "engine/trace/run.h"
#include "tools/html/emit.h"
#include "tools/wording/record.h"

/* One object. With a `rival`, the other side of a diff, bytes are marked where they differ from
 * it; else where they are wrong. Failure shows in the text and the arena. */
void tc_html_detail(tc_text *json, const char *key, const tc_run *run, const tc_record *record,
                    const tc_record *rival, tc_arena *arena);

/* Its keys "bytes", "memory" and "timeline". */
void tc_html_bytes(tc_text *json, const tc_record *record, const tc_record *rival, tc_arena *arena);
void tc_html_memory(tc_text *json, const tc_record *record, tc_arena *arena);
void tc_html_timeline(tc_text *json, const tc_record *record, tc_arena *arena);

/* The few tiles that a picture has room for. */
typedef struct {
    size_t n_tiles, limit;
    uint32_t tiles[12];
} tc_tile_choice;

bool tc_tile_is_chosen(const tc_tile_choice *choice, uint32_t tile);
void tc_tile_choose(tc_tile_choice *choice, uint32_t tile); /* if there is room */
/* Starts with the tiles that findings name. */
tc_tile_choice tc_tile_choice_of(const tc_record *record, size_t limit);

#endif

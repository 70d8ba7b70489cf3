/* Chooses the few tiles that a picture has room for. */
#ifndef TC_HTML_TILE_CHOICE_H
#define TC_HTML_TILE_CHOICE_H

#include "engine/trace/record.h"

typedef struct {
    size_t n_tiles, limit;
    uint32_t tiles[12];
} tc_tile_choice;

bool tc_tile_is_chosen(const tc_tile_choice *choice, uint32_t tile);
void tc_tile_choose(tc_tile_choice *choice, uint32_t tile); /* if there is room */
/* Starts with the tiles that findings name. */
tc_tile_choice tc_tile_choice_of(const tc_record *record, size_t limit);

#endif

/* A choice is a short list, searched from its start. */
#include "tools/html/tile_choice.h"

bool tc_tile_is_chosen(const tc_tile_choice *choice, uint32_t tile)
{
    for (size_t i = 0; i < choice->n_tiles; i++)
        if (choice->tiles[i] == tile)
            return true;
    return false;
}

void tc_tile_choose(tc_tile_choice *choice, uint32_t tile)
{
    if (choice->n_tiles < choice->limit && !tc_tile_is_chosen(choice, tile))
        choice->tiles[choice->n_tiles++] = tile;
}

tc_tile_choice tc_tile_choice_of(const tc_record *record, size_t limit)
{
    tc_tile_choice choice = {.limit = 2};
    for (size_t i = 0; i < record->n_findings; i++)
        if (record->findings[i].tile >= 0)
            tc_tile_choose(&choice, (uint32_t)record->findings[i].tile);
    choice.limit = TC_MIN(limit, TC_COUNT(choice.tiles));
    return choice;
}

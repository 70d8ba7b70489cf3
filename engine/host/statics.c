/* Copies a library's static variables to and from the place where a tile's are parked. */
#include "engine/host/statics.h"

#include <string.h>

enum { NO_TILE = TC_TILES_MAX };

struct tc_tile_statics {
    void *initial;
    bool is_constructed;
    uint32_t tile;    /* whose values the library holds */
    uint8_t **parked; /* by tile, in the program's arena; NULL until a second tile runs */
};

bool tc_statics_adopt(tc_image *image, tc_arena *lasting)
{
    const tc_tile_statics fresh = {.initial = tc_extent_save(image->statics, lasting),
                                   .tile = NO_TILE};
    image->tile_statics = tc_arena_copy(lasting, &fresh, sizeof fresh);
    return !lasting->failed;
}

void tc_statics_reset(const tc_image *image)
{
    tc_tile_statics *statics = image->tile_statics;
    statics->tile = NO_TILE;
    statics->parked = NULL;
    tc_extent_restore(image->statics, statics->initial);
}

bool tc_statics_are_constructed(const tc_image *image)
{
    return image->tile_statics->is_constructed;
}

void tc_statics_keep_as_constructed(const tc_image *image)
{
    memcpy(image->tile_statics->initial, tc_extent_pointer(image->statics),
           tc_extent_bytes(image->statics));
    image->tile_statics->is_constructed = true;
}

static void park(const tc_image *image, tc_arena *arena)
{
    tc_tile_statics *statics = image->tile_statics;
    if (!statics->parked && !(statics->parked = TC_NEW(arena, uint8_t *, TC_TILES_MAX)))
        return;
    uint8_t **place = &statics->parked[statics->tile];
    if (*place)
        memcpy(*place, tc_extent_pointer(image->statics), tc_extent_bytes(image->statics));
    else
        *place = tc_extent_save(image->statics, arena);
}

void tc_statics_move_to(const tc_image *image, const tc_program *program, uint32_t tile)
{
    tc_tile_statics *statics = image->tile_statics;
    if (statics->tile != NO_TILE && statics->tile != tile) {
        park(image, program->arena);
        const uint8_t *parked = statics->parked ? statics->parked[tile] : NULL;
        tc_extent_restore(image->statics, parked ? parked : statics->initial);
    }
    statics->tile = tile;
    if (program->fp_mode.is_of_release_1_1 && image->keep_nan_payloads)
        image->keep_nan_payloads();
}

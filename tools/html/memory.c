/* The tiles that findings name come first, and then those of the first tensors. */
#include "tools/html/memory.h"

#include "engine/ipu/device.h"
#include "engine/trace/inspect.h"
#include "tools/html/tile_choice.h"

enum { TILES_SHOWN = 6, BLOCKS_SHOWN = 32 };

/* Whether the guard before the block changed, and whether the one after it did. */
static void put_damage(tc_json *json, const tc_record_tensor *tensor, size_t number,
                       tc_arena *arena)
{
    const tc_block *block = &tensor->blocks[number];
    for (size_t i = 0; i < tensor->n_guards; i++) {
        const uint8_t *bytes = tensor->guards[i].bytes;
        const uint8_t *intact = tensor->guards[i].block == number
                                    ? tc_record_intact_guards(tensor, block, arena)
                                    : NULL;
        if (!intact)
            continue;
        const uint32_t before = block->guard_before;
        tc_json_unsigned(json, NULL, memcmp(bytes, intact, before) != 0);
        tc_json_unsigned(json, NULL,
                         memcmp(bytes + before, intact + before, block->guard_after) != 0);
    }
}

static void put_block(tc_json *json, const tc_record_tensor *tensor, size_t number, tc_arena *arena)
{
    const tc_block *block = &tensor->blocks[number];
    tc_json_open_array(json, NULL);
    tc_json_string(json, NULL, tensor->name);
    tc_json_string(json, NULL, tc_role_names[tensor->role]);
    tc_json_unsigned(json, NULL, block->address);
    tc_json_unsigned(json, NULL, block->n_elems * tc_type_size(tensor->type));
    tc_json_unsigned(json, NULL, block->guard_before);
    tc_json_unsigned(json, NULL, block->guard_after);
    put_damage(json, tensor, number, arena);
    tc_json_close(json);
}

static void put_tile(tc_json *json, const tc_record *record, uint32_t tile, tc_arena *arena)
{
    uint64_t n_blocks = 0, used_bytes = 0;
    tc_json_open_object(json, NULL);
    tc_json_unsigned(json, "tile", tile);
    tc_json_open_array(json, "blocks");
    for (size_t i = 0; i < record->n_tensors; i++) {
        const tc_record_tensor *tensor = &record->tensors[i];
        for (size_t j = 0; j < tensor->n_blocks; j++) {
            if (tensor->blocks[j].tile != tile)
                continue;
            used_bytes += tensor->blocks[j].n_elems * tc_type_size(tensor->type);
            if (++n_blocks <= BLOCKS_SHOWN)
                put_block(json, tensor, j, arena);
        }
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_blocks", n_blocks);
    tc_json_unsigned(json, "used", used_bytes);
    tc_json_close(json);
}

void tc_html_memory(tc_json *json, const tc_record *record, tc_arena *arena)
{
    const char *name = tc_record_find_param(record, "device");
    const tc_device *device = name ? tc_device_find(name) : NULL;
    bool *is_used = TC_NEW(arena, bool, TC_TILES_MAX);
    if (!device || !is_used)
        return;
    tc_tile_choice choice = tc_tile_choice_of(record, TILES_SHOWN);
    uint64_t n_used = 0;
    for (size_t i = 0; i < record->n_tensors; i++) {
        for (size_t j = 0; j < record->tensors[i].n_blocks; j++) {
            const uint32_t tile = record->tensors[i].blocks[j].tile % TC_TILES_MAX;
            n_used += !is_used[tile];
            is_used[tile] = true;
            tc_tile_choose(&choice, tile);
        }
    }
    if (!n_used)
        return;
    tc_json_open_object(json, "memory");
    tc_json_unsigned(json, "capacity", device->end_address - device->first_address);
    tc_json_unsigned(json, "fullest", record->max_tile_bytes);
    tc_json_unsigned(json, "n_tiles", n_used);
    tc_json_open_array(json, "tiles");
    for (uint32_t tile = 0; tile < TC_TILES_MAX; tile++)
        if (is_used[tile] && tc_tile_is_chosen(&choice, tile))
            put_tile(json, record, tile, arena);
    tc_json_close(json);
    tc_json_close(json);
}

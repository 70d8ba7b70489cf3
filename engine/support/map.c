/* Keeps a map's entries in the order of their coming, under an index. */
#include "engine/support/map.h"

#include "engine/support/hash.h"

struct tc_map_entry {
    void *value;
    const void *scope;
    size_t size_bytes;
    char bytes[];
};

static uint64_t hash_key(tc_map_key key)
{
    /* Not as the hash's seed, which nearby scopes and short keys could cancel out. */
    return tc_hash_short(key.bytes, key.size_bytes, 0) +
           (uintptr_t)key.scope * UINT64_C(0x9e3779b97f4a7c15);
}

static tc_map_entry *find(const tc_map *map, tc_map_key key, uint64_t hash)
{
    uint32_t item;
    for (size_t n_probes = 0; tc_index_next(&map->index, hash, &n_probes, &item);) {
        tc_map_entry *entry = map->entries[item];
        if (entry->scope == key.scope && entry->size_bytes == key.size_bytes &&
            memcmp(entry->bytes, key.bytes, key.size_bytes) == 0)
            return entry;
    }
    return NULL;
}

void *tc_map_get(const tc_map *map, tc_map_key key)
{
    const tc_map_entry *entry = find(map, key, hash_key(key));
    return entry ? entry->value : NULL;
}

void **tc_map_place(tc_map *map, tc_map_key key, tc_arena *arena)
{
    const uint64_t hash = hash_key(key);
    tc_map_entry *entry = find(map, key, hash);
    if (entry)
        return &entry->value;
    const size_t n_entries = map->index.n_items;
    tc_map_entry **entries = tc_arena_grow(arena, map->entries, n_entries, sizeof *entries);
    entry = tc_arena_bytes(arena, sizeof *entry + key.size_bytes);
    if (!entries || !entry || !tc_index_add(&map->index, hash, (uint32_t)n_entries, arena))
        return NULL;
    *entry = (tc_map_entry){NULL, key.scope, key.size_bytes};
    memcpy(entry->bytes, key.bytes, key.size_bytes);
    map->entries = entries;
    entries[n_entries] = entry;
    return &entry->value;
}

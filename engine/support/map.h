/* A map from keys, which it copies, to pointers. A zeroed map is empty; it lives in an arena. */
#ifndef TC_SUPPORT_MAP_H
#define TC_SUPPORT_MAP_H

#include "engine/support/index.h"

#include <string.h>

typedef struct {
    const void *scope; /* only compared: it lets many small tables share one map */
    const void *bytes;
    size_t size_bytes;
} tc_map_key;

static inline tc_map_key tc_map_text(const void *scope, const char *text)
{
    return (tc_map_key){scope, text, strlen(text)};
}

typedef struct tc_map_entry tc_map_entry;
typedef struct {
    tc_index index;
    tc_map_entry **entries;
} tc_map;

void *tc_map_get(const tc_map *map, tc_map_key key); /* NULL if there is none */
/* Where the key's pointer is kept, for as long as the arena lives; a new key's is NULL. Returns
 * NULL if memory runs out. */
void **tc_map_place(tc_map *map, tc_map_key key, tc_arena *arena);

#endif

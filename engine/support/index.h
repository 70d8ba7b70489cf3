/* An index finds numbered items by their hashes, at 12 to 24 bytes an item. It holds no keys, so
 * the caller compares each item that it offers. A zeroed index is empty; it lives in an arena. */
#ifndef TC_SUPPORT_INDEX_H
#define TC_SUPPORT_INDEX_H

#include "engine/support/arena.h"

typedef struct {
    uint64_t *slots;
    size_t n_slots, n_items;
} tc_index;

/* Makes room for this many items in all. This and tc_index_add are false if memory runs out. */
bool tc_index_reserve(tc_index *index, size_t n_items, tc_arena *arena);
/* `item` is below UINT32_MAX. Only the upper half of the hash is used. */
bool tc_index_add(tc_index *index, uint64_t hash, uint32_t item, tc_arena *arena);

/* Offers the next item that may have this hash. Start with *n_probes at 0. */
bool tc_index_next(const tc_index *index, uint64_t hash, size_t *n_probes, uint32_t *item);

#endif

/* An open hash table. A slot holds half of the hash above the item's number plus one, or else 0. */
#include "engine/support/index.h"

enum { FIRST_ITEMS = 4 };

static size_t slot_at(const tc_index *index, uint64_t hash, size_t n_probes)
{
    const size_t at = (size_t)((hash >> 32) * index->n_slots >> 32) + n_probes;
    return at < index->n_slots ? at : at - index->n_slots;
}

static void place(tc_index *index, uint64_t slot)
{
    size_t n_probes = 0;
    while (index->slots[slot_at(index, slot, n_probes)])
        n_probes++;
    index->slots[slot_at(index, slot, n_probes)] = slot;
    index->n_items++;
}

/* A third stay empty, so that searches end soon. */
static size_t count_slots(size_t n_items)
{
    return n_items + n_items / 2 + 1;
}

bool tc_index_reserve(tc_index *index, size_t n_items, tc_arena *arena)
{
    const size_t n_slots = count_slots(n_items);
    if (n_slots <= index->n_slots)
        return true;
    tc_index grown = {TC_NEW(arena, uint64_t, n_slots), n_slots, 0};
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < index->n_slots; i++)
        if (index->slots[i])
            place(&grown, index->slots[i]);
    *index = grown;
    return true;
}

bool tc_index_add(tc_index *index, uint64_t hash, uint32_t item, tc_arena *arena)
{
    if (count_slots(index->n_items + 1) > index->n_slots &&
        !tc_index_reserve(index, TC_MAX(2 * index->n_items, FIRST_ITEMS), arena))
        return false;
    place(index, hash >> 32 << 32 | (item + 1));
    return true;
}

bool tc_index_next(const tc_index *index, uint64_t hash, size_t *n_probes, uint32_t *item)
{
    while (index->n_slots) {
        const uint64_t slot = index->slots[slot_at(index, hash, (*n_probes)++)];
        if (!slot)
            break;
        if (slot >> 32 == hash >> 32) {
            *item = (uint32_t)slot - 1;
            return true;
        }
    }
    return false;
}

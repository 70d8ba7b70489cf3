/* Follows which field's pointer each main register was computed from, so that an access that strays
 * from one field is not taken for another's. A lineage starts at a pointer in the vertex state.
 *
 * Code may reach one field by adding a distance to another's pointer. So whatever comes from two
 * fields is mixed, and a mixed address is judged only by where it lands.
 *
 * The decoder wraps the instructions that can change a lineage. Loads and stores, which mostly
 * leave it alone, make their own calls. */
#ifndef TC_ISA_CORE_LINEAGE_H
#define TC_ISA_CORE_LINEAGE_H

#include "engine/isa/core/tile_run.h"

/* The slots whose sum is an address: main registers, or tc_lineage_third of a pair. */
typedef struct {
    uint8_t base, delta, offset;
} tc_address_slots;

TC_ALWAYS_INLINE tc_address_slots tc_slots_of_one(size_t slot)
{
    return (tc_address_slots){(uint8_t)slot, TC_MZERO, TC_MZERO};
}

/* The slot for the third address that is packed into a pair of registers. */
TC_ALWAYS_INLINE size_t tc_lineage_third(size_t number)
{
    return TC_REGISTER_COUNT + number / 2;
}

void tc_lineage_decode(tc_op *op);
/* For a zeroed core that has its `data`. */
void tc_lineage_reset(tc_core *core);
/* Forgets what memory held, as each turn of a vertex must. */
void tc_lineage_start_memory(tc_tile_run *tile);
/* Says that up to four bytes of memory point to a field, in any layout. */
void tc_lineage_add_pointer(tc_tile_run *tile, uint32_t address, size_t size, tc_interval field);

TC_ALWAYS_INLINE bool tc_lineage_exists(const tc_core *core, size_t number)
{
    return core->with_lineage >> number & 1;
}

void tc_lineage_set_slowly(tc_core *core, size_t number, tc_lineage lineage);

/* After a main register has been given a word that was kept elsewhere, with its lineage. */
TC_ALWAYS_INLINE void tc_lineage_set(tc_core *core, size_t number, tc_lineage lineage)
{
    if (lineage || tc_lineage_exists(core, number))
        tc_lineage_set_slowly(core, number, lineage);
}

void tc_lineage_load_slowly(tc_core *core, size_t number, uint32_t address, size_t size);

/* After a load into a main register. */
TC_ALWAYS_INLINE void tc_lineage_load(tc_core *core, size_t number, uint32_t address, size_t size)
{
    const tc_interval noted = core->tile->lineage_memory;
    if (!TC_LIKELY((address >= noted.end || address < noted.start) &&
                   !tc_lineage_exists(core, number)))
        tc_lineage_load_slowly(core, number, address, size);
}

/* After a word has been stored from a register. */
void tc_lineage_store(tc_core *core, size_t number, uint32_t address);

/* The window that an access was meant for, if it has missed it. Otherwise NULL. */
const tc_window *tc_lineage_find_missed(const tc_core *core, tc_address_slots slots,
                                        uint32_t address, size_t size);

#endif

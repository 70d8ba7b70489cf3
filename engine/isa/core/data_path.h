/* An instruction's loads and stores. Each is shown to the checker, and tested for unknown bits in
 * its address and for a clash with instruction fetch. */
#ifndef TC_ISA_CORE_DATA_PATH_H
#define TC_ISA_CORE_DATA_PATH_H

#include "engine/isa/core/lineage.h"

/* Up to eight bytes of memory, zero-extended. */
typedef struct {
    uint64_t bits, unknown;
} tc_double_word;

typedef struct {
    uint32_t bits, unknown;
    tc_address_slots slots;
} tc_address;

TC_ALWAYS_INLINE tc_address tc_address_from(tc_word word, tc_address_slots slots)
{
    return (tc_address){word.bits, word.unknown, slots};
}

/* The careful halves of tc_core_load and tc_core_store. */
TC_COLD tc_double_word tc_core_load_slowly(tc_core *core, const tc_op *op, tc_address address,
                                           size_t size, size_t destination);
TC_COLD void tc_core_store_slowly(tc_core *core, const tc_op *op, tc_address address, size_t size,
                                  size_t source, tc_double_word data);

TC_ALWAYS_INLINE bool tc_core_is_in_bounds(const tc_core *core, uint32_t address, size_t slot)
{
    return address >= core->quick_bounds[slot].start && address < core->quick_bounds[slot].end;
}

TC_ALWAYS_INLINE bool tc_core_is_plain_address(const tc_core *core, tc_address address)
{
    return !address.unknown && tc_core_is_in_bounds(core, address.bits, address.slots.base) &&
           tc_core_is_in_bounds(core, address.bits, address.slots.delta);
}

/* False if the load needs the careful half. After true, tc_core_peek gives the data. */
TC_ALWAYS_INLINE bool tc_core_load_quickly(tc_core *core, const tc_op *op, tc_address address,
                                           size_t size, size_t destination)
{
    return TC_LIKELY(
        tc_core_is_plain_address(core, address) && op->to[destination] != TC_DISCARDED &&
        !tc_quick_marks(core->unknown_memory + address.bits, size) &&
        tc_quick_load(&core->context, address.bits, size, core->first_stamp + op->place));
}

TC_ALWAYS_INLINE tc_double_word tc_core_peek(const tc_core *core, tc_address address, size_t size)
{
    return (tc_double_word){tc_quick_marks(core->memory + address.bits, size), 0};
}

/* `size` is 1, 2, 4 or 8, and is also the alignment. `destination` is the operand that will get the
 * data: if it ignores writes, the load is only pointer arithmetic. */
TC_ALWAYS_INLINE tc_double_word tc_core_load(tc_core *core, const tc_op *op, tc_address address,
                                             size_t size, size_t destination)
{
    if (!tc_core_load_quickly(core, op, address, size, destination))
        return tc_core_load_slowly(core, op, address, size, destination);
    return tc_core_peek(core, address, size);
}

/* Sixteen bytes, which must lie in interleaved memory. */
void tc_core_load_wide(tc_core *core, const tc_op *op, tc_address address, size_t destination,
                       tc_double_word data[2]);

/* False if the store needs the careful half. After true, the caller writes known data to memory.
 * A single word comes from operand 0. */
TC_ALWAYS_INLINE bool tc_core_store_quickly(tc_core *core, const tc_op *op, tc_address address,
                                            size_t size)
{
    uint64_t *const cycles = core->context.shadow->store_cycles;
    if (!TC_LIKELY(
            tc_core_is_plain_address(core, address) &&
            (size == 8 || !tc_lineage_exists(core, op->from[0])) &&
            !tc_quick_marks(core->unknown_memory + address.bits, size) &&
            tc_quick_store(&core->context, address.bits, size, core->first_stamp + op->place)))
        return false;
    tc_quick_stamp(cycles, address.bits, size, core->context.cycle);
    return true;
}

/* `size` is 4 or 8, or for compiled code also 1 or 2. `source` is the operand that the data comes
 * from. */
TC_ALWAYS_INLINE void tc_core_store(tc_core *core, const tc_op *op, tc_address address, size_t size,
                                    size_t source, tc_double_word data)
{
    if (TC_LIKELY(!data.unknown) && tc_core_store_quickly(core, op, address, size))
        memcpy(core->memory + address.bits, &data.bits, size);
    else
        tc_core_store_slowly(core, op, address, size, source, data);
}

/* For an instruction with several accesses: no two of them may lie in one memory element. */
void tc_core_check_apart(tc_core *core, const tc_op *op, const tc_address *addresses, size_t count);
void tc_core_check_interleaved(tc_core *core, const tc_op *op, tc_address address);

#endif

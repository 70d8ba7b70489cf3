/* What loads and stores share: their addresses, and the moves between memory's data and registers.
 * An offset or a stride counts accesses of the instruction's own size. */
#ifndef TC_ISA_INSTRUCTIONS_TRANSFER_H
#define TC_ISA_INSTRUCTIONS_TRANSFER_H

#include "engine/isa/core/data_path.h"
#include "engine/isa/instructions/word.h"

TC_ALWAYS_INLINE tc_word tc_address_advance(tc_word address, tc_word count, size_t size)
{
    return tc_word_add(address, tc_word_shift_left(count, (uint32_t)__builtin_ctzll(size)));
}

/* The operands of a plain access or a step are the data, a base, a delta, and an offset or stride.
 * A step leaves the last out of its address, and adds it to the delta afterwards. */
typedef enum { TC_PLAIN, TC_STEP } tc_addressing;

typedef struct {
    tc_address address;
    tc_word next_delta;
} tc_target;

TC_ALWAYS_INLINE bool tc_target_is_known(const tc_core *core, const tc_op *op)
{
    return TC_LIKELY(
        !(tc_get(core, op, 1).unknown | tc_get(core, op, 2).unknown | tc_get(core, op, 3).unknown));
}

/* `is_known` is a constant, which spares the work of following unknown bits. */
TC_ALWAYS_INLINE tc_target tc_target_of(const tc_core *core, const tc_op *op, tc_addressing mode,
                                        size_t size, bool is_known)
{
    tc_word base = tc_get_part(core, op, 1, 0), delta = tc_get_part(core, op, 2, 0);
    tc_word count = tc_get(core, op, 3);
    if (is_known)
        base.unknown = delta.unknown = count.unknown = 0;
    const tc_word start = tc_word_add(base, delta);
    const tc_address_slots slots = {op->from[1], op->from[2],
                                    mode == TC_STEP ? TC_MZERO : op->from[3]};
    return (tc_target){
        tc_address_from(mode == TC_STEP ? start : tc_address_advance(start, count, size), slots),
        tc_address_advance(delta, count, size)};
}

TC_ALWAYS_INLINE tc_word tc_data_word(tc_double_word data, size_t index)
{
    return (tc_word){(uint32_t)(data.bits >> 32 * index), (uint32_t)(data.unknown >> 32 * index)};
}

/* Fills a word with copies of one or two bytes of data. Four bytes fill it already. */
TC_ALWAYS_INLINE tc_word tc_data_broadcast(tc_double_word data, size_t size)
{
    const uint32_t copies = size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1;
    return (tc_word){(uint32_t)data.bits * copies, (uint32_t)data.unknown * copies};
}

/* Puts `size` bytes of data in an operand, from its register `part` on. Eight bytes take two
 * registers, and fewer than four are broadcast. */
TC_ALWAYS_INLINE void tc_data_put(tc_core *core, const tc_op *op, size_t operand, size_t part,
                                  tc_double_word data, size_t size)
{
    tc_put_part(core, op, operand, part, tc_data_broadcast(data, size));
    if (size == 8)
        tc_put_part(core, op, operand, part + 1, tc_data_word(data, 1));
}

/* A register, or for eight bytes a pair. */
TC_ALWAYS_INLINE tc_double_word tc_data_get(const tc_core *core, const tc_op *op, size_t operand,
                                            size_t size)
{
    const tc_word lower = tc_get_part(core, op, operand, 0);
    const tc_word upper = size == 8 ? tc_get_part(core, op, operand, 1) : tc_word_known(0);
    return (tc_double_word){(uint64_t)upper.bits << 32 | lower.bits,
                            (uint64_t)upper.unknown << 32 | lower.unknown};
}

TC_ALWAYS_INLINE void tc_data_store(tc_core *core, const tc_op *op, size_t operand,
                                    tc_address address, size_t size)
{
    tc_core_store(core, op, address, size, operand, tc_data_get(core, op, operand, size));
}

#endif

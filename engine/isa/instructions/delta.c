/* The dual loads of section 3.7.5.2 of the ISA manual that gather data from a base plus an unsigned
 * 16-bit delta. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

TC_ALWAYS_INLINE tc_word lower_half(tc_word word)
{
    return tc_word_mask(word, 0xffff);
}

TC_ALWAYS_INLINE tc_word upper_half(tc_word word)
{
    return tc_word_shift_right(word, 16);
}

/* The operands are the data, a pointer, a base and a delta. This loads `sizes[0]` bytes at the base
 * plus `delta`, and `sizes[1]` at the pointer, which it moves past them. */
TC_ALWAYS_INLINE void gather(tc_core *core, const tc_op *op, tc_word delta, const size_t sizes[2],
                             size_t second_destination, tc_double_word data[2])
{
    const tc_word pointer = tc_get(core, op, 1);
    const tc_address addresses[] = {
        tc_address_from(tc_word_add(tc_get(core, op, 2), delta),
                        (tc_address_slots){op->from[2], TC_MZERO, op->from[3]}),
        tc_address_from(pointer, tc_slots_of_one(op->from[1]))};
    data[0] = tc_core_load(core, op, addresses[0], sizes[0], 0);
    data[1] = tc_core_load(core, op, addresses[1], sizes[1], second_destination);
    tc_core_check_apart(core, op, addresses, 2);
    tc_put(core, op, 1, tc_word_add(pointer, tc_word_known((uint32_t)sizes[1])));
}

/* Of a pair of deltas, this uses the upper. */
TC_ALWAYS_INLINE void load_data_and_delta(tc_core *core, const tc_op *op, size_t data_size,
                                          size_t delta_size)
{
    const tc_word deltas = tc_get(core, op, 3);
    tc_double_word data[2];
    gather(core, op, delta_size == 4 ? upper_half(deltas) : lower_half(deltas),
           (const size_t[]){data_size, delta_size}, 3, data);
    tc_put(core, op, 3, tc_data_word(data[1], 0));
    tc_data_put(core, op, 0, 0, data[0], data_size);
}

static void ldd16b16(tc_core *core, const tc_op *op)
{
    load_data_and_delta(core, op, 2, 2);
}

static void ldd16a32(tc_core *core, const tc_op *op)
{
    load_data_and_delta(core, op, 4, 2);
}

static void ldd16a64(tc_core *core, const tc_op *op)
{
    load_data_and_delta(core, op, 8, 2);
}

static void ldd16v2a32(tc_core *core, const tc_op *op)
{
    load_data_and_delta(core, op, 4, 4);
}

static void ld64a32(tc_core *core, const tc_op *op)
{
    tc_double_word data[2];
    gather(core, op, lower_half(tc_get(core, op, 3)), (const size_t[]){4, 8}, 0, data);
    tc_data_put(core, op, 0, 1, data[0], 4);
    tc_data_put(core, op, 0, 2, data[1], 8);
}

static void ldb16b16(tc_core *core, const tc_op *op)
{
    const tc_word base = tc_get(core, op, 1), skips = tc_get(core, op, 3);
    const tc_word dense = upper_half(tc_get(core, op, 2)), sparse = lower_half(tc_get(core, op, 2));
    const tc_address_slots slots = {op->from[1], TC_MZERO, op->from[2]};
    const tc_address addresses[] = {tc_address_from(tc_word_add(base, dense), slots),
                                    tc_address_from(tc_word_add(base, sparse), slots)};
    const tc_double_word first = tc_core_load(core, op, addresses[0], 2, 0);
    const tc_double_word second = tc_core_load(core, op, addresses[1], 2, 0);
    tc_core_check_apart(core, op, addresses, 2);

    const tc_word next_dense = tc_word_add(dense, tc_word_known(2));
    const tc_word next_sparse =
        tc_address_advance(tc_word_add(sparse, tc_word_known(2)), tc_word_mask(skips, 0xf), 2);
    tc_put(core, op, 3, tc_word_shift_right(skips, 4));
    tc_put(core, op, 2, tc_word_join(tc_word_shift_left(next_dense, 16), lower_half(next_sparse)));
    tc_data_put(core, op, 0, 0, first, 2);
    tc_data_put(core, op, 0, 1, second, 2);
}

/* clang-format off */
#define WITH_DELTA(name, n, meaning)                                                          \
    {#name, {TC_A_OUT(n), TC_M_BOTH(1, "++"), TC_M(1), TC_M_BOTH(1, "@")}, TC_ON_WORKER, 1,   \
     name, meaning}
#define AND_NEXT_DELTA \
    " from base + delta, and the next 16-bit delta from the pointer, which moves on by 2."

static const tc_form forms[] = {
    {"ld64a32", {TC_A_OUT(4), TC_M_BOTH(1, "++"), TC_M(1), TC_M(1)}, TC_ON_WORKER, 1, ld64a32,
     "Loads the quad's second register from base + delta, and its last two from the pointer, "
     "which moves on by 8. The first register is left alone."},
    {"ldb16b16", {TC_A_OUT(2), TC_M(1), TC_M_BOTH(1, "++"), TC_M_BOTH(1, ">>")}, TC_ON_WORKER, 1,
     ldb16b16,
     "Loads and broadcasts 16 bits from base + the upper delta, and from base + the lower delta. "
     "Both deltas grow by 2. The lower also grows by twice the last operand's low 4 bits, which "
     "are then shifted out."},
    WITH_DELTA(ldd16a32, 1, "Loads a word" AND_NEXT_DELTA),
    WITH_DELTA(ldd16a64, 2, "Loads two words" AND_NEXT_DELTA),
    WITH_DELTA(ldd16b16, 1, "Loads and broadcasts 16 bits" AND_NEXT_DELTA),
    WITH_DELTA(ldd16v2a32, 1,
               "Loads a word from base + the upper delta, and the next pair of deltas from the "
               "pointer, which moves on by 4."),
};
/* clang-format on */

const tc_form_family tc_delta_forms = {"Loads by delta", TC_COUNT(forms), forms};

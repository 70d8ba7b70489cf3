/* Three addresses packed into a pair of registers (sections 2.9.4.1.2 and 4.1.1 of the ISA manual),
 * and the loads and stores that use them. Loads use addresses 0 and 1, and stores use address 2.
 * Each address keeps its own unknown bits, so one that is never used may hold anything. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

enum {
    ADDRESS_BITS = 21,
    ADDRESS_MASK = (1 << ADDRESS_BITS) - 1,
    SPARE_BITS = 32 - ADDRESS_BITS, /* above each of the first two, for a part of the third */
    STRIDE_BITS = 10,
};

TC_ALWAYS_INLINE void unpack(const tc_core *core, const tc_op *op, size_t operand,
                             tc_address addresses[3])
{
    const tc_word lower = tc_get_part(core, op, operand, 0);
    const tc_word upper = tc_get_part(core, op, operand, 1);
    const tc_word top = tc_word_shift_left(tc_word_shift_right(upper, ADDRESS_BITS), SPARE_BITS);
    const tc_word third = tc_word_join(top, tc_word_shift_right(lower, ADDRESS_BITS));
    const size_t pair = op->from[operand];
    addresses[0] = tc_address_from(tc_word_mask(lower, ADDRESS_MASK), tc_slots_of_one(pair));
    addresses[1] = tc_address_from(tc_word_mask(upper, ADDRESS_MASK), tc_slots_of_one(pair + 1));
    addresses[2] =
        tc_address_from(tc_word_mask(third, ADDRESS_MASK), tc_slots_of_one(tc_lineage_third(pair)));
}

TC_ALWAYS_INLINE tc_word word_of(tc_address address)
{
    return (tc_word){address.bits, address.unknown};
}

TC_ALWAYS_INLINE void pack(tc_core *core, const tc_op *op, size_t operand,
                           const tc_word addresses[3])
{
    const tc_word third = tc_word_mask(addresses[2], ADDRESS_MASK);
    const tc_word parts[] = {third, tc_word_shift_right(third, SPARE_BITS)};
    for (size_t i = 0; i < 2; i++)
        tc_put_part(core, op, operand, i,
                    tc_word_join(tc_word_mask(addresses[i], ADDRESS_MASK),
                                 tc_word_shift_left(parts[i], ADDRESS_BITS)));
}

TC_ALWAYS_INLINE void repack(tc_core *core, const tc_op *op, size_t operand,
                             const tc_address addresses[3])
{
    pack(core, op, operand,
         (const tc_word[]){word_of(addresses[0]), word_of(addresses[1]), word_of(addresses[2])});
}

/* The two operands after the packed pair are three strides and a number, which has two bits for
 * each of the instruction's accesses. They choose a stride of 1, or one of the three. */
TC_ALWAYS_INLINE tc_address pace(const tc_core *core, const tc_op *op, size_t pair, size_t access,
                                 tc_address address, size_t size)
{
    const uint32_t choice = op->numbers[pair + 2] >> 2 * access & 3;
    if (!choice)
        return tc_address_from(tc_address_advance(word_of(address), tc_word_known(1), size),
                               address.slots);
    const tc_word strides = tc_get_part(core, op, pair + 1, 0);
    const tc_word stride = tc_word_shift_right(strides, STRIDE_BITS * (choice - 1));
    return tc_address_from(
        tc_address_advance(word_of(address), tc_word_extend_sign(stride, STRIDE_BITS), size),
        address.slots);
}

static void tapack(tc_core *core, const tc_op *op)
{
    pack(core, op, 0,
         (const tc_word[]){tc_get(core, op, 1), tc_get(core, op, 2), tc_get(core, op, 3)});
}

static void st64pace(tc_core *core, const tc_op *op)
{
    tc_address addresses[3];
    unpack(core, op, 1, addresses);
    tc_data_store(core, op, 0, addresses[2], 8);
    addresses[2] = pace(core, op, 1, 0, addresses[2], 8);
    repack(core, op, 1, addresses);
}

static void ldst64pace(tc_core *core, const tc_op *op)
{
    tc_address addresses[3];
    unpack(core, op, 2, addresses);
    const tc_double_word data = tc_core_load(core, op, addresses[0], 8, 0);
    tc_data_store(core, op, 1, addresses[2], 8);
    tc_core_check_apart(core, op, (const tc_address[]){addresses[0], addresses[2]}, 2);
    addresses[0] = pace(core, op, 2, 0, addresses[0], 8);
    addresses[2] = pace(core, op, 2, 1, addresses[2], 8);
    repack(core, op, 2, addresses);
    tc_data_put(core, op, 0, 0, data, 8);
}

static void ld2xst64pace(tc_core *core, const tc_op *op)
{
    tc_address addresses[3];
    unpack(core, op, 2, addresses);
    const tc_double_word first = tc_core_load(core, op, addresses[0], 8, 0);
    const tc_double_word second = tc_core_load(core, op, addresses[1], 8, 0);
    tc_data_store(core, op, 1, addresses[2], 8);
    tc_core_check_interleaved(core, op, addresses[1]);
    tc_core_check_apart(core, op, addresses, 3);
    for (size_t i = 0; i < 3; i++)
        addresses[i] = pace(core, op, 2, i, addresses[i], 8);
    repack(core, op, 2, addresses);
    tc_data_put(core, op, 0, 0, first, 8);
    tc_data_put(core, op, 0, 2, second, 8);
}

TC_ALWAYS_INLINE void load_twice(tc_core *core, const tc_op *op, size_t second_size)
{
    tc_address addresses[3];
    unpack(core, op, 2, addresses);
    const tc_double_word first = tc_core_load(core, op, addresses[0], 8, 0);
    const tc_double_word second = tc_core_load(core, op, addresses[1], second_size, 1);
    tc_core_check_apart(core, op, addresses, 2);
    addresses[0] = pace(core, op, 2, 0, addresses[0], 8);
    addresses[1] = pace(core, op, 2, 1, addresses[1], second_size);
    repack(core, op, 2, addresses);
    tc_data_put(core, op, 0, 0, first, 8);
    tc_data_put(core, op, 1, 0, second, second_size);
}

static void ld2x64pace(tc_core *core, const tc_op *op)
{
    load_twice(core, op, 8);
}

static void ld64a32pace(tc_core *core, const tc_op *op)
{
    load_twice(core, op, 4);
}

static void ld64b16pace(tc_core *core, const tc_op *op)
{
    load_twice(core, op, 2);
}

/* clang-format off */
#define PACED(name, n_accesses, meaning, ...)                                                  \
    {#name, {__VA_ARGS__, TC_M_BOTH(2, "+="), TC_M(1), TC_ZIMM(2 * (n_accesses))}, TC_ON_WORKER, \
     1, name, meaning}

static const tc_form forms[] = {
    {"tapack", {TC_M_OUT(2), TC_M(1), TC_M(1), TC_M(1)}, TC_ON_WORKER, 1, tapack,
     "Packs addresses 0, 1 and 2 into a pair of registers. An instruction that uses one of them "
     "then moves it on by a stride times the size of the access. Its last operand has two bits "
     "for each access: 0 chooses a stride of 1, and 1 to 3 choose a signed 10-bit field of the "
     "stride register, from the lowest up."},
    PACED(ld2x64pace, 2, "Loads two words from address 0, and two from address 1.",
          TC_A_OUT(2), TC_A_OUT(2)),
    PACED(ld2xst64pace, 3,
          "Loads two words from address 0 and two from address 1, which must be in interleaved "
          "memory, and stores two at address 2.", TC_A_OUT(4), TC_A(2)),
    PACED(ld64a32pace, 2, "Loads two words from address 0, and one from address 1.",
          TC_A_OUT(2), TC_A_OUT(1)),
    PACED(ld64b16pace, 2,
          "Loads two words from address 0, and loads and broadcasts 16 bits from address 1.",
          TC_A_OUT(2), TC_A_OUT(1)),
    PACED(ldst64pace, 2, "Loads two words from address 0, and stores two at address 2.",
          TC_A_OUT(2), TC_A(2)),
    {"st64pace", {TC_A(2), TC_M_BOTH(2, "+="), TC_M(1), TC_ZIMM(8)}, TC_ON_WORKER, 1, st64pace,
     "Stores two words at address 2. Only the low two bits of the number count."},
};
/* clang-format on */

const tc_form_family tc_paced_forms = {"Packed addresses", TC_COUNT(forms), forms};

/* The stores of section 3.7.5.4 of the ISA manual, except the one to a packed address. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

TC_ALWAYS_INLINE void store(tc_core *core, const tc_op *op, tc_addressing mode, size_t size)
{
    const tc_target target = tc_target_of(core, op, mode, size, false);
    tc_data_store(core, op, 0, target.address, size);
    if (mode == TC_STEP)
        tc_put(core, op, 2, target.next_delta);
}

TC_ALWAYS_INLINE bool store_quickly(tc_core *core, const tc_op *op, tc_addressing mode, size_t size)
{
    const tc_target target = tc_target_of(core, op, mode, size, true);
    const uint32_t unknown =
        tc_get_part(core, op, 0, 0).unknown | tc_get_part(core, op, 0, size / 8).unknown;
    if (!tc_target_is_known(core, op) || !TC_LIKELY(!unknown) ||
        !tc_core_store_quickly(core, op, target.address, size))
        return false;
    /* Operands are read again, which is cheaper than saving them across the check. */
    const tc_double_word data = tc_data_get(core, op, 0, size);
    memcpy(core->memory + target.address.bits, &data.bits, size);
    if (mode == TC_STEP)
        tc_put(core, op, 2, tc_target_of(core, op, mode, size, true).next_delta);
    return true;
}

TC_QUICK_INSTRUCTION(st32, store, TC_PLAIN, 4)
TC_QUICK_INSTRUCTION(st64, store, TC_PLAIN, 8)
TC_QUICK_INSTRUCTION(st32step, store, TC_STEP, 4)
TC_QUICK_INSTRUCTION(st64step, store, TC_STEP, 8)

static void stm32(tc_core *core, const tc_op *op)
{
    const tc_word address = tc_address_advance(tc_get(core, op, 1), tc_get(core, op, 2), 4);
    const tc_address_slots slots = {op->from[1], TC_MZERO, op->from[2]};
    tc_data_store(core, op, 0, tc_address_from(address, slots), 4);
}

static void stm32step(tc_core *core, const tc_op *op)
{
    const tc_word address = tc_get(core, op, 1);
    tc_data_store(core, op, 0, tc_address_from(address, tc_slots_of_one(op->from[1])), 4);
    tc_put(core, op, 1, tc_address_advance(address, tc_get(core, op, 2), 4));
}

static const char word_at[] = "Stores a word at base + delta + offset * 4.";
static const char pair_at[] = "Stores two words at base + delta + offset * 8.";
static const char word_step[] = "Stores a word at base + delta, and adds stride * 4 to the delta.";
static const char pair_step[] =
    "Stores two words at base + delta, and adds stride * 8 to the delta.";

/* clang-format off */
#define STEPPED TC_M_BOTH(1, "+=")

static const tc_form forms[] = {
    {"st32", {TC_M(1), TC_M(1), TC_M(1), TC_ZIMM(12)}, TC_ON_BOTH, 1, st32, word_at},
    {"st32", {TC_A(1), TC_M(1), TC_M(1), TC_ZIMM(12)}, TC_ON_WORKER, 1, st32, word_at},
    {"st32", {TC_A(1), TC_M(1), TC_M(1), TC_M(1)}, TC_ON_WORKER, 1, st32, word_at},
    {"st32step", {TC_M(1), TC_M(1), STEPPED, TC_SIMM(8)}, TC_ON_BOTH, 1, st32step, word_step},
    {"st32step", {TC_A(1), TC_M(1), STEPPED, TC_SIMM(8)}, TC_ON_WORKER, 1, st32step, word_step},
    {"st32step", {TC_A(1), TC_M(1), STEPPED, TC_M(1)}, TC_ON_WORKER, 1, st32step, word_step},
    {"st64", {TC_A(2), TC_M(1), TC_M(1), TC_ZIMM(12)}, TC_ON_WORKER, 1, st64, pair_at},
    {"st64", {TC_A(2), TC_M(1), TC_M(1), TC_M(1)}, TC_ON_WORKER, 1, st64, pair_at},
    {"st64step", {TC_A(2), TC_M(1), STEPPED, TC_SIMM(8)}, TC_ON_WORKER, 1, st64step, pair_step},
    {"st64step", {TC_A(2), TC_M(1), STEPPED, TC_M(1)}, TC_ON_WORKER, 1, st64step, pair_step},
    {"stm32", {TC_M(1), TC_M(1), TC_M(1)}, TC_ON_BOTH, 1, stm32,
     "Stores a word at base + offset * 4."},
    {"stm32step", {TC_M(1), STEPPED, TC_M(1)}, TC_ON_BOTH, 1, stm32step,
     "Stores a word at an address, and adds stride * 4 to that address."},
};
/* clang-format on */

const tc_form_family tc_store_forms = {"Stores", TC_COUNT(forms), forms};

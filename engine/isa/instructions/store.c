/* The stores of section 3.7.5.4 of the ISA manual, except the one to a packed address. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

static void st32(tc_core *core, const tc_op *op)
{
    tc_data_store(core, op, 0, tc_address_with_offset(core, op, 4), 4);
}

static void st64(tc_core *core, const tc_op *op)
{
    tc_data_store(core, op, 0, tc_address_with_offset(core, op, 8), 8);
}

static void st32step(tc_core *core, const tc_op *op)
{
    tc_data_store(core, op, 0, tc_address_of_step(core, op), 4);
    tc_step_delta(core, op, 4);
}

static void st64step(tc_core *core, const tc_op *op)
{
    tc_data_store(core, op, 0, tc_address_of_step(core, op), 8);
    tc_step_delta(core, op, 8);
}

static void stm32(tc_core *core, const tc_op *op)
{
    tc_data_store(core, op, 0, tc_address_advance(tc_get(core, op, 1), tc_get(core, op, 2), 4), 4);
}

static void stm32step(tc_core *core, const tc_op *op)
{
    const tc_word address = tc_get(core, op, 1);
    tc_data_store(core, op, 0, address, 4);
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

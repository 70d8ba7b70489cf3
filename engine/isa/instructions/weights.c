/* The supervisor's loads of the weights, from sections 2.8.7 and 3.7.5.3 of the ISA manual.
 *
 * The simulator runs a worker to its end before the supervisor goes on. So by the time of a load,
 * it knows every weight that the workers which have not been awaited will use. */
#include "engine/isa/instructions/weights.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

static void check_unused(tc_core *core, const tc_op *op, uint64_t changed)
{
    const tc_common_state *common = &core->tile->common;
    if (!(common->in_use & changed))
        return;
    const uint32_t number = (uint32_t)__builtin_ctzll(common->in_use & changed);
    const uint32_t column = number % TC_WEIGHT_COLUMNS;
    const tc_loc at = core->tile->linked->instructions[common->last_uses[column].place].place.at;
    tc_core_report(core, op, TC_WORKER_RACE, TC_NO_ADDRESS,
                   "changes the weight %s, which worker %u may still be using at %s:%u; wait with "
                   "`sync TEXCH_SYNCZONE_LOCAL` first",
                   tc_weight_name(number).text, (unsigned)common->last_uses[column].worker, at.file,
                   at.line);
}

static void store(tc_core *core, uint32_t number, tc_double_word data)
{
    tc_common_state *common = &core->tile->common;
    for (size_t part = 0; part < 2; part++)
        common->weights[number][part] = tc_data_word(data, part);
    common->origins[number] = core->loaded_origin;
    common->loaded |= UINT64_C(1) << number;
    common->columns[number % TC_WEIGHT_COLUMNS].format = TC_UNDECODED;
}

void tc_weights_point(tc_core *core, const tc_op *op)
{
    core->csrs[TC_CSR_CCCSLOAD] =
        tc_word_mask(tc_get(core, op, 1), tc_csrs[TC_CSR_CCCSLOAD].writable);
    core->tile->common.address_origin = core->origins[op->from[1]];
}

void tc_weights_clear(tc_core *core, const tc_op *op)
{
    check_unused(core, op, UINT64_MAX);
    for (uint32_t number = 0; number < TC_WEIGHTS; number++)
        store(core, number, (tc_double_word){0});
}

static void load(tc_core *core, const tc_op *op, uint32_t count)
{
    const uint32_t first = op->numbers[0];
    tc_word *address = &core->csrs[TC_CSR_CCCSLOAD];
    if (first >= TC_WEIGHTS || first % count) {
        tc_core_refuse(core, op,
                       first >= TC_WEIGHTS ? "names a weight that does not exist; the last is 63"
                                           : "loads two weights, so its number must be even");
        return;
    }
    if (!address->bits && !address->unknown) {
        tc_core_refuse(core, op,
                       "loads weights from address 0; put their address in $CCCSLOAD first");
        return;
    }
    /* A load whose first operand takes no writes would count as mere pointer arithmetic. */
    tc_op loading = *op;
    loading.to[0] = TC_HELD;
    core->implicit_origin = core->tile->common.address_origin;
    const tc_address from = tc_address_from(*address, tc_slots_of_one(TC_MZERO));
    tc_double_word data[2];
    if (count == 2)
        tc_core_load_wide(core, &loading, from, 0, data);
    else
        data[0] = tc_core_load(core, &loading, from, 8, 0);
    core->implicit_origin = (tc_unknown_origin){0};
    check_unused(core, op, ((UINT64_C(1) << count) - 1) << first);
    for (uint32_t i = 0; i < count; i++)
        store(core, first + i, data[i]);
    address->bits = (address->bits + 8 * count) & tc_csrs[TC_CSR_CCCSLOAD].writable;
}

TC_INSTRUCTION(ld64putcs, load, 1)
TC_INSTRUCTION(ld128putcs, load, 2)

/* clang-format off */
static const tc_form forms[] = {
    {"ld64putcs", {TC_ZIMM(8)}, TC_ON_SUPERVISOR | TC_SOLO, 1, ld64putcs,
     "Loads the weight of that number from the address in `$CCCSLOAD`, which then grows by 8."},
    {"ld128putcs", {TC_ZIMM(8)}, TC_ON_SUPERVISOR | TC_SOLO, 1, ld128putcs,
     "Loads the weight of that even number, and the next, from interleaved memory. The address is "
     "in `$CCCSLOAD`, which then grows by 16."},
};
/* clang-format on */

const tc_form_family tc_weights_forms = {"Loads of weights", TC_COUNT(forms), forms};

/* The rare parts of a step of the AMP and SLIC units. */
#include "engine/isa/instructions/chain.h"

#include "engine/isa/code/flag_names.h"
#include "engine/isa/core/faults.h"

void tc_chain_refuse_flags(tc_core *core, const tc_op *op, unsigned kind)
{
    tc_phrase why = {""};
    tc_phrase_add(&why,
                  "has flags whose meaning on a card is not known; its last operand must be one of "
                  "the names that start with %s in <poplar/TileConstants.hpp>",
                  tc_flag_prefix(kind));
    tc_core_refuse(core, op, why.text);
}

void tc_chain_note_stochastic(tc_core *core)
{
    if (core->device->arch_version == 21)
        tc_core_note(core, "an AMP or SLIC instruction rounded stochastically, as it does on ipu2; "
                           "the ISA manual of ipu21 shows that in a figure but not in its "
                           "pseudo-code");
}

void tc_chain_advance_some(tc_core *core, const tc_chain_step *step, unsigned n_sets)
{
    tc_chain_advance(core, step, n_sets, step->n_units);
}

static tc_unknown_origin origin_of_term(const tc_core *core, const tc_op *op, tc_chain_types types,
                                        const tc_chain_step *step, unsigned unit)
{
    const bool is_float = types.input == TC_F32;
    const unsigned set = unit / TC_SET_UNITS, position = step->positions[set];
    const uint32_t number = unit * TC_WEIGHT_COLUMNS + (is_float ? position / 2 : position);
    const tc_common_state *common = &core->tile->common;
    for (unsigned part = 0; part < 2; part++)
        if (tc_weight_word(common, number, is_float ? position % 2 : part).unknown)
            return tc_weight_origin(common, number);
    if (is_float)
        return set ? (tc_unknown_origin){.kind = TC_FROM_AUX_STATE} : core->origins[op->from[1]];
    return core->origins[op->from[1] + !tc_get_part(core, op, 1, 0).unknown];
}

static void trace_unit(tc_core *core, const tc_op *op, tc_chain_types types,
                       const tc_chain_step *step, unsigned unit)
{
    const unsigned set = unit / TC_SET_UNITS, even = 2 * unit;
    const tc_chain_route route = step->routes[set];
    const bool is_last = unit % TC_SET_UNITS >= step->n_units - 2;
    const tc_unknown_origin partial =
        core->origins[op->from[2] + (types.partial == TC_F32 ? unit % 2 : set)];
    tc_unknown_origin *origins = core->accumulator_origins;
    const tc_unknown_origin addend =
        is_last && route.addend > TC_OWN_ODD ? partial : origins[even + route.addend];
    origins[even + 1] = is_last && route.odd > TC_OWN_ODD ? partial : origins[even + route.odd];
    origins[even] = addend;
    const bool has_unknown_term = step->terms.unknown_units >> unit & 1;
    const bool is_unknown =
        has_unknown_term || tc_chain_find(core, step, step->n_units, unit, route.addend).unknown;
    core->accumulators[even + 1].unknown =
        tc_chain_find(core, step, step->n_units, unit, route.odd).unknown;
    core->accumulators[even].unknown = is_unknown ? UINT32_MAX : 0;
    if (has_unknown_term)
        origins[even] = core->implicit_origin = origin_of_term(core, op, types, step, unit);
}

void tc_chain_trace(tc_core *core, const tc_op *op, tc_chain_types types, const tc_chain_step *step,
                    tc_unknown_origin results[2])
{
    results[0] = results[1] = (tc_unknown_origin){0};
    for (unsigned i = step->n_results; i-- > 0;)
        if (core->accumulators[step->result_slots[i]].unknown)
            results[i * types.output / 32] = core->implicit_origin =
                core->accumulator_origins[step->result_slots[i]];
    for (unsigned set = 0; set < types.n_sets; set++)
        for (unsigned unit = 0; unit < step->n_units; unit++)
            trace_unit(core, op, types, step, set * TC_SET_UNITS + unit);
}

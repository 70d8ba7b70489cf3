/* Changes to the weights. A change to one that a worker may still be using is a race. */
#ifndef TC_ISA_INSTRUCTIONS_WEIGHTS_H
#define TC_ISA_INSTRUCTIONS_WEIGHTS_H

#include "engine/isa/core/tile_run.h"

/* For a `put` to $CCCSLOAD. Unknown bits matter only if weights are then loaded from there. */
void tc_weights_point(tc_core *core, const tc_op *op);
void tc_weights_clear(tc_core *core, const tc_op *op);

/* Records that a worker uses a column of the first `n_units` units of a set. */
TC_ALWAYS_INLINE void tc_weights_use(tc_core *core, const tc_op *op, unsigned column, unsigned set,
                                     unsigned n_units)
{
    tc_common_state *common = &core->tile->common;
    const uint64_t first_column =
        UINT32_C(0x11111111) >> TC_WEIGHT_COLUMNS * (TC_SET_UNITS - n_units);
    common->in_use |= first_column << (set * TC_SET_UNITS * TC_WEIGHT_COLUMNS + column);
    common->last_uses[column].worker = core->context.number;
    common->last_uses[column].place = op->place;
}

#endif

/* Stochastic rounding (section 2.14.6 of the ISA manual).
 *
 * Each function takes one draw for a whole vector, whatever its lanes hold, and moves each float to
 * one of its two neighbours in the narrow format. The floats stay floats: the ordinary conversion
 * follows, which is then exact, and which deals with overflows, infinities and NaNs. */
#ifndef TC_ISA_INSTRUCTIONS_STOCHASTIC_H
#define TC_ISA_INSTRUCTIONS_STOCHASTIC_H

#include "engine/isa/core/core.h"
#include "engine/isa/instructions/narrow.h"

/* For up to 4 lanes. */
void tc_stochastic_round_for_half(tc_core *core, const tc_op *op, tc_word *floats, unsigned count);
/* For up to 8 lanes, which are halves that have been widened and scaled. */
void tc_stochastic_round_for_quarter(tc_core *core, const tc_op *op, tc_word *floats,
                                     unsigned count, const tc_narrow_format *format);

#endif

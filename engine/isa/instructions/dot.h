/* The dot products of an AMP or SLIC instruction's halves or quarters with a column of weights.
 *
 * The manual does not say how they are rounded. Here the exact sum is rounded once, to the nearest
 * float, and a case gets a note unless the products fit in a float together. */
#ifndef TC_ISA_INSTRUCTIONS_DOT_H
#define TC_ISA_INSTRUCTIONS_DOT_H

#include "engine/isa/core/tile_run.h"
#include "engine/isa/instructions/float_math.h"

/* The float that each unit is to add. */
typedef struct {
    uint32_t bits[TC_UNITS];
    uint32_t unknown_units;
} tc_terms;

/* Each gives a term for every unit of one or two sets, from the instruction's second operand. Only
 * the `active` units, which have a bit each, can add to `fpu` or give a note. */
typedef void tc_dots(tc_core *core, const tc_op *op, tc_fpu *fpu, unsigned column, uint32_t active,
                     tc_terms *terms);
tc_dots tc_dots_of_halves, tc_dots_of_halves_twice, tc_dots_of_quarters_twice;

#endif

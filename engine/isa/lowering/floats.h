/* Arithmetic on halves, floats and doubles, and the functions of <math.h>. */
#ifndef TC_ISA_LOWERING_FLOATS_H
#define TC_ISA_LOWERING_FLOATS_H

#include "engine/isa/lowering/values.h"

/* `opcode` is that of the IR. */
tc_low_value tc_low_float_operation(tc_lowering *l, const char *opcode, tc_low_value a,
                                    tc_low_value b);
/* Combines the bits of a float with its sign bit, by "and", "andc" or "xor". */
tc_low_value tc_low_with_sign_bit(tc_lowering *l, const char *name, tc_low_value value);

/* Calls a function of maths.h by its C name, and returns false if there is none. `results` gets the
 * function's result, if it has one, and then those that it gives through pointers. */
bool tc_low_call_maths(tc_lowering *l, const char *name, const tc_low_value *arguments,
                       size_t n_arguments, tc_low_value results[2]);
/* The same, by the name for doubles, for floats of the first argument's width. */
bool tc_low_call_maths_like(tc_lowering *l, const char *name, const tc_low_value *arguments,
                            size_t n_arguments, tc_low_value results[2]);

tc_low_rule tc_low_float_arithmetic;
tc_low_lane_rule tc_low_negate, tc_low_float_comparison, tc_low_float_cast, tc_low_to_integer,
    tc_low_from_integer;

#endif

/* Arithmetic on integers of up to 64 bits. */
#ifndef TC_ISA_LOWERING_INTEGERS_H
#define TC_ISA_LOWERING_INTEGERS_H

#include "engine/isa/lowering/values.h"

tc_low_value tc_low_resize(tc_lowering *l, tc_low_value value, uint32_t bits, bool is_signed);
/* `opcode` and `predicate` are those of the IR. */
tc_low_value tc_low_arithmetic(tc_lowering *l, const char *opcode, tc_low_value a, tc_low_value b);
tc_low_word tc_low_compare(tc_lowering *l, const char *predicate, tc_low_value a, tc_low_value b);
/* Of values of any type. */
tc_low_value tc_low_choose(tc_lowering *l, tc_low_word condition, tc_low_value if_set,
                           tc_low_value if_zero);

/* On the bits of two numbers. The result is cut to `type`. */
tc_low_value tc_low_wide(tc_lowering *l, tc_wide_operation operation, const tc_ir_type *type,
                         tc_low_value a, tc_low_value b);
tc_low_value tc_low_wide_by(tc_lowering *l, tc_wide_operation operation, const tc_ir_type *type,
                            tc_low_value a, uint32_t number);
/* Whether any of these bits is set. */
tc_low_word tc_low_has_any(tc_lowering *l, tc_low_value value, uint32_t bits);

tc_low_rule tc_low_logic;
tc_low_lane_rule tc_low_integer_arithmetic, tc_low_integer_comparison, tc_low_integer_cast,
    tc_low_select;

#endif

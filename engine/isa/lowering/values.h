/* The values of a function: its operands, their lanes and their members. */
#ifndef TC_ISA_LOWERING_VALUES_H
#define TC_ISA_LOWERING_VALUES_H

#include "engine/isa/lowering/emit.h"

uint32_t tc_low_count_words(const tc_ir_type *type);
/* The bits that a value of the type may have set in each of its words. */
uint32_t tc_low_word_mask(const tc_ir_type *type);
const tc_ir_type *tc_low_integer_type(tc_lowering *l, uint32_t bits);
const tc_ir_type *tc_low_float_type(tc_lowering *l, uint32_t bits);

tc_low_value tc_low_zeros(tc_lowering *l, const tc_ir_type *type);
tc_low_value tc_low_new_slots(tc_lowering *l, const tc_ir_type *type);
tc_low_value tc_low_number(tc_lowering *l, const tc_ir_type *type, uint64_t bits);
/* A value of one word, which may have bits set above the type's width. */
tc_low_value tc_low_narrowed(tc_lowering *l, const tc_ir_type *type, tc_low_word word);

tc_low_value tc_low_operand(tc_lowering *l, const tc_ir_value *operand);
void tc_low_define(tc_lowering *l, const char *name, tc_low_value value);

/* A lane, an element or a member. A number is its own lane 0. */
tc_low_value tc_low_item(tc_lowering *l, tc_low_value whole, uint32_t index);
tc_low_value tc_low_of_items(tc_lowering *l, const tc_ir_type *type, const tc_low_value *items);

/* What an instruction does with one lane of each operand. `type` is that of the result's lanes. */
typedef tc_low_value tc_low_lane_rule(tc_lowering *l, const tc_ir_instruction *it,
                                      const tc_ir_type *type, const tc_low_value *operands);
tc_low_value tc_low_each_lane(tc_lowering *l, const tc_ir_instruction *it, tc_low_lane_rule *rule);

/* What an instruction does. The result of one that has none is zeroed. */
typedef tc_low_value tc_low_rule(tc_lowering *l, const tc_ir_instruction *it);

#endif

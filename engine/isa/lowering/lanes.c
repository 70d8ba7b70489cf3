/* A lane whose index is not a constant is picked by comparing the index with each. clang has
 * checked that it exists. */
#include "engine/isa/lowering/lanes.h"

#include "engine/isa/lowering/integers.h"

tc_low_value tc_low_reinterpret(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value value = tc_low_operand(l, &it->operands[0]);
    if (tc_ir_lane_type(value.type)->bits != tc_ir_lane_type(it->type)->bits &&
        (tc_ir_lane_type(value.type)->bits == 1 || tc_ir_lane_type(it->type)->bits == 1))
        TC_LOW_REFUSE(l, "this uses a vector of bool, which the IPU does not have");
    return (tc_low_value){it->type, value.words};
}

static tc_low_value *split(tc_lowering *l, tc_low_value whole)
{
    tc_low_value *items = TC_IR_NEW(l->job, tc_low_value, whole.type->count);
    for (uint32_t i = 0; i < whole.type->count; i++)
        items[i] = tc_low_item(l, whole, i);
    return items;
}

tc_low_value tc_low_extract_element(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value whole = tc_low_operand(l, &it->operands[0]);
    const tc_low_word index = tc_low_operand(l, &it->operands[1]).words[0];
    if (tc_low_is_constant(index))
        return tc_low_item(l, whole, index.number % whole.type->count);
    tc_low_value lane = tc_low_item(l, whole, 0);
    for (uint32_t i = 1; i < whole.type->count; i++)
        lane =
            tc_low_choose(l, tc_low_main_by(l, "cmpeq", index, i), tc_low_item(l, whole, i), lane);
    return lane;
}

tc_low_value tc_low_insert_element(tc_lowering *l, const tc_ir_instruction *it)
{
    tc_low_value *lanes = split(l, tc_low_operand(l, &it->operands[0]));
    const tc_low_value lane = tc_low_operand(l, &it->operands[1]);
    const tc_low_word index = tc_low_operand(l, &it->operands[2]).words[0];
    for (uint32_t i = 0; i < it->type->count; i++)
        lanes[i] = tc_low_choose(l, tc_low_main_by(l, "cmpeq", index, i), lane, lanes[i]);
    return tc_low_of_items(l, it->type, lanes);
}

tc_low_value tc_low_shuffle(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value sources[] = {tc_low_operand(l, &it->operands[0]),
                                    tc_low_operand(l, &it->operands[1])};
    const tc_low_value mask = tc_low_operand(l, &it->operands[2]);
    const uint32_t n_lanes = it->type->count;
    tc_low_value *lanes = TC_IR_NEW(l->job, tc_low_value, mask.type->count);
    for (uint32_t i = 0; i < mask.type->count; i++) {
        const uint32_t index = mask.words[i].number;
        lanes[i] = tc_low_item(l, sources[index >= n_lanes], index % n_lanes);
    }
    return tc_low_of_items(
        l, tc_ir_sequence_type(l->job, TC_IR_VECTOR, mask.type->count, it->type->element), lanes);
}

tc_low_value tc_low_extract_member(tc_lowering *l, const tc_ir_instruction *it)
{
    tc_low_value value = tc_low_operand(l, &it->operands[0]);
    for (size_t i = 1; i < it->n_operands; i++)
        value = tc_low_item(l, value, (uint32_t)it->operands[i].bits);
    return value;
}

static tc_low_value replace_member(tc_lowering *l, const tc_ir_instruction *it, tc_low_value whole,
                                   size_t operand)
{
    if (operand == it->n_operands)
        return tc_low_operand(l, &it->operands[1]);
    const uint32_t index = (uint32_t)it->operands[operand].bits;
    const tc_low_value member = replace_member(l, it, tc_low_item(l, whole, index), operand + 1);
    tc_low_value *members = split(l, whole);
    members[index] = member;
    return tc_low_of_items(l, whole.type, members);
}

tc_low_value tc_low_insert_member(tc_lowering *l, const tc_ir_instruction *it)
{
    return replace_member(l, it, tc_low_operand(l, &it->operands[0]), 2);
}

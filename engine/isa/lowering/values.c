/* Packs and unpacks values, and keeps those that have names. */
#include "engine/isa/lowering/values.h"

#include "engine/isa/lowering/symbols.h"

enum { WORD_BITS = 32, VALUE_WORDS_MAX = 1024 };

static const char values_scope = 0;

static uint32_t lane_stride_bits(const tc_ir_type *vector)
{
    return vector->element->bits == 1 ? WORD_BITS : vector->element->bits;
}

uint32_t tc_low_count_words(const tc_ir_type *type)
{
    if (type->kind == TC_IR_VECTOR)
        return (uint32_t)tc_ceil_div((uint64_t)type->count * lane_stride_bits(type), WORD_BITS);
    if (type->kind == TC_IR_ARRAY)
        return type->count * tc_low_count_words(type->element);
    uint32_t count = (uint32_t)tc_ceil_div(type->bits, WORD_BITS);
    for (uint32_t i = 0; type->kind == TC_IR_STRUCT && i < type->count; i++)
        count += tc_low_count_words(type->members[i]);
    return count;
}

uint32_t tc_low_word_mask(const tc_ir_type *type)
{
    const uint32_t bits =
        type->kind == TC_IR_VECTOR ? type->count * lane_stride_bits(type) : type->bits;
    return bits && bits < WORD_BITS ? (1u << bits) - 1 : UINT32_MAX;
}

const tc_ir_type *tc_low_integer_type(tc_lowering *l, uint32_t bits)
{
    return tc_ir_number_type(l->job, TC_IR_INTEGER, bits);
}

const tc_ir_type *tc_low_float_type(tc_lowering *l, uint32_t bits)
{
    return tc_ir_number_type(l->job, TC_IR_FLOAT, bits);
}

tc_low_value tc_low_zeros(tc_lowering *l, const tc_ir_type *type)
{
    const uint32_t n_words = tc_low_count_words(type);
    if (n_words > VALUE_WORDS_MAX)
        TC_LOW_REFUSE(l, "this computes with a single value of more than %d bytes; use an array",
                      4 * VALUE_WORDS_MAX);
    /* There are always two, so that any number can be read as a pair. */
    return (tc_low_value){type, TC_IR_NEW(l->job, tc_low_word, TC_MAX(n_words, 2))};
}

tc_low_value tc_low_new_slots(tc_lowering *l, const tc_ir_type *type)
{
    const tc_low_value value = tc_low_zeros(l, type);
    for (uint32_t i = 0; i < tc_low_count_words(type); i++)
        value.words[i] = tc_low_new_slot(l);
    return value;
}

tc_low_value tc_low_number(tc_lowering *l, const tc_ir_type *type, uint64_t bits)
{
    const tc_low_value value = tc_low_zeros(l, type);
    value.words[0].number = (uint32_t)bits;
    value.words[1].number = (uint32_t)(bits >> WORD_BITS);
    return value;
}

tc_low_value tc_low_narrowed(tc_lowering *l, const tc_ir_type *type, tc_low_word word)
{
    const tc_low_value value = tc_low_zeros(l, type);
    value.words[0] = tc_low_main_by(l, "and", word, tc_low_word_mask(type));
    return value;
}

static tc_low_value **find_named(tc_lowering *l, const char *name)
{
    return (tc_low_value **)tc_ir_place(l->job, &l->function.names,
                                        tc_map_text(&values_scope, name));
}

static void keep(tc_lowering *l, tc_low_value **place, tc_low_value value)
{
    *place = TC_IR_NEW(l->job, tc_low_value, 1);
    **place = value;
}

void tc_low_define(tc_lowering *l, const char *name, tc_low_value value)
{
    tc_low_value **known = find_named(l, name);
    if (*known)
        tc_low_copy(l, (*known)->words, value.words, tc_low_count_words(value.type));
    else
        keep(l, known, value);
}

tc_low_value tc_low_operand(tc_lowering *l, const tc_ir_value *operand)
{
    if (operand->kind == TC_IR_LOCAL) {
        /* A block may come before the one that defines a value that it uses. */
        tc_low_value **known = find_named(l, operand->name);
        if (!*known)
            keep(l, known, tc_low_new_slots(l, operand->type));
        return (tc_low_value){operand->type, (*known)->words};
    }
    if (operand->kind == TC_IR_EXPRESSION)
        return l->compute(l, operand->expression);
    if (operand->kind == TC_IR_ITEMS) {
        tc_low_value *items = TC_IR_NEW(l->job, tc_low_value, operand->type->count);
        for (uint32_t i = 0; i < operand->type->count; i++)
            items[i] = tc_low_operand(l, &operand->items[i]);
        return tc_low_of_items(l, operand->type, items);
    }
    const tc_low_value value = tc_low_number(l, operand->type, operand->bits);
    if (operand->name)
        value.words[0].symbol = tc_low_address_of(l, operand->name);
    return value;
}

static uint32_t first_bit_of(const tc_ir_type *type, uint32_t index)
{
    if (type->kind == TC_IR_VECTOR)
        return index * lane_stride_bits(type);
    uint32_t n_words = 0;
    for (uint32_t i = 0; i < index; i++)
        n_words += tc_low_count_words(tc_ir_item_type(type, i));
    return n_words * WORD_BITS;
}

static bool is_packed(const tc_ir_type *type)
{
    return type->kind == TC_IR_VECTOR && lane_stride_bits(type) < WORD_BITS;
}

tc_low_value tc_low_item(tc_lowering *l, tc_low_value whole, uint32_t index)
{
    if (whole.type->bits)
        return whole;
    if (index >= whole.type->count)
        TC_LOW_REFUSE(l, "this uses lane %u of a vector that has %u", (unsigned)index,
                      (unsigned)whole.type->count);
    const tc_ir_type *type = tc_ir_item_type(whole.type, index);
    const uint32_t first = first_bit_of(whole.type, index);
    const tc_low_word *words = whole.words + first / WORD_BITS;
    if (is_packed(whole.type))
        return tc_low_narrowed(l, type, tc_low_main_by(l, "shr", words[0], first % WORD_BITS));
    const tc_low_value item = tc_low_zeros(l, type);
    memcpy(item.words, words, tc_low_count_words(type) * sizeof *words);
    return item;
}

tc_low_value tc_low_of_items(tc_lowering *l, const tc_ir_type *type, const tc_low_value *items)
{
    if (type->bits)
        return items[0];
    const tc_low_value whole = tc_low_zeros(l, type);
    for (uint32_t i = 0; i < type->count; i++) {
        const uint32_t first = first_bit_of(type, i);
        tc_low_word *words = whole.words + first / WORD_BITS;
        if (is_packed(type))
            words[0] = tc_low_main(l, "or", words[0],
                                   tc_low_main_by(l, "shl", items[i].words[0], first % WORD_BITS));
        else
            memcpy(words, items[i].words, tc_low_count_words(items[i].type) * sizeof *words);
    }
    return whole;
}

tc_low_value tc_low_each_lane(tc_lowering *l, const tc_ir_instruction *it, tc_low_lane_rule *rule)
{
    tc_low_value *wholes = TC_IR_NEW(l->job, tc_low_value, it->n_operands);
    tc_low_value *operands = TC_IR_NEW(l->job, tc_low_value, it->n_operands);
    tc_low_value *lanes = TC_IR_NEW(l->job, tc_low_value, tc_ir_count_lanes(it->type));
    for (size_t i = 0; i < it->n_operands; i++)
        wholes[i] = operands[i] = tc_low_operand(l, &it->operands[i]);
    if (it->type->kind != TC_IR_VECTOR)
        return rule(l, it, it->type, operands);
    for (uint32_t lane = 0; lane < it->type->count; lane++) {
        for (size_t i = 0; i < it->n_operands; i++)
            operands[i] = tc_low_item(l, wholes[i], lane);
        lanes[lane] = rule(l, it, it->type->element, operands);
    }
    return tc_low_of_items(l, it->type, lanes);
}

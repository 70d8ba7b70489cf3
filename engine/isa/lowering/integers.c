/* An integer of up to 32 bits is worked by the tile's instructions, and a wider one by an action.
 */
#include "engine/isa/lowering/integers.h"

enum { WORD_BITS = 32, WIDE_BITS = 64 };

static const struct {
    const char *opcode, *instruction; /* which may be NULL */
    tc_wide_operation wide;
    bool is_signed;
} operations[] = {
    {"add", "add", TC_WIDE_ADD, false},          {"sub", "sub", TC_WIDE_SUBTRACT, false},
    {"mul", "mul", TC_WIDE_MULTIPLY, false},     {"shl", "shl", TC_WIDE_SHIFT_LEFT, false},
    {"lshr", "shr", TC_WIDE_SHIFT_RIGHT, false}, {"ashr", "shrs", TC_WIDE_SHIFT_SIGNED, true},
    {"udiv", NULL, TC_WIDE_DIVIDE, false},       {"sdiv", NULL, TC_WIDE_DIVIDE_SIGNED, true},
    {"urem", NULL, TC_WIDE_REMAINDER, false},    {"srem", NULL, TC_WIDE_REMAINDER_SIGNED, true},
};

/* A word whose top bits are copies of one bit, or zeros. */
static tc_low_word extend(tc_lowering *l, tc_low_word word, uint32_t bits, bool is_signed)
{
    const uint32_t spare = WORD_BITS - bits;
    return is_signed ? tc_low_main_by(l, "shrs", tc_low_main_by(l, "shl", word, spare), spare)
                     : tc_low_main_by(l, "and", word, UINT32_MAX >> spare);
}

static tc_low_value cut(tc_lowering *l, const tc_ir_type *type, const tc_low_word *words)
{
    const tc_low_value value = tc_low_zeros(l, type);
    const uint32_t last = (type->bits - 1) / WORD_BITS;
    memcpy(value.words, words, last * sizeof *words);
    value.words[last] = extend(l, words[last], type->bits - last * WORD_BITS, false);
    return value;
}

static void require_narrow(tc_lowering *l, uint32_t bits)
{
    if (bits > WIDE_BITS)
        TC_LOW_REFUSE(l, "this computes with an integer of %u bits, but the most is %d",
                      (unsigned)bits, WIDE_BITS);
}

tc_low_value tc_low_resize(tc_lowering *l, tc_low_value value, uint32_t bits, bool is_signed)
{
    const uint32_t old_bits = value.type->bits;
    const tc_ir_type *type = tc_low_integer_type(l, bits);
    require_narrow(l, bits);
    if (bits < old_bits)
        return cut(l, type, value.words);
    if (!is_signed || bits == old_bits)
        return (tc_low_value){type, value.words};
    const uint32_t last = (old_bits - 1) / WORD_BITS;
    tc_low_word words[] = {value.words[0], value.words[1]};
    words[last] = extend(l, words[last], old_bits - last * WORD_BITS, true);
    if (last == 0 && bits > WORD_BITS)
        words[1] = tc_low_main_by(l, "shrs", words[0], WORD_BITS - 1);
    return cut(l, type, words);
}

tc_low_value tc_low_wide(tc_lowering *l, tc_wide_operation operation, const tc_ir_type *type,
                         tc_low_value a, tc_low_value b)
{
    require_narrow(l, TC_MAX(a.type->bits, type->bits));
    tc_action *action = tc_low_start(l, TC_DO_WIDE);
    action->number = operation;
    const tc_low_word taken[] = {a.words[0], a.words[1], b.words[0], b.words[1]};
    for (size_t i = 0; i < TC_COUNT(taken); i++)
        tc_low_take(l, action, TC_NO_REGISTER, taken[i]);
    tc_low_word given[2];
    for (size_t i = 0; i < TC_COUNT(given); i++)
        given[i] = tc_low_give(l, action, TC_NO_REGISTER);
    tc_low_emit(l, action, "nop");
    return cut(l, type, given);
}

tc_low_value tc_low_wide_by(tc_lowering *l, tc_wide_operation operation, const tc_ir_type *type,
                            tc_low_value a, uint32_t number)
{
    return tc_low_wide(l, operation, type, a, tc_low_number(l, a.type, number));
}

static tc_low_value each_word(tc_lowering *l, const char *name, tc_low_value a, tc_low_value b)
{
    const tc_low_value result = tc_low_zeros(l, a.type);
    for (uint32_t i = 0; i < tc_low_count_words(a.type); i++)
        result.words[i] = tc_low_main(l, name, a.words[i], b.words[i]);
    return result;
}

/* Where the card's compiler would have a constant, an asm statement may need one. */
static bool divides_constants(tc_wide_operation operation, tc_low_value a, tc_low_value b)
{
    return a.type->bits <= WORD_BITS && tc_low_is_constant(a.words[0]) &&
           tc_low_is_constant(b.words[0]) && b.words[0].number &&
           !((a.words[0].number | b.words[0].number) >> (a.type->bits - 1)) &&
           operation >= TC_WIDE_DIVIDE && operation <= TC_WIDE_REMAINDER_SIGNED;
}

tc_low_value tc_low_arithmetic(tc_lowering *l, const char *opcode, tc_low_value a, tc_low_value b)
{
    size_t row = 0;
    while (row < TC_COUNT(operations) && !tc_low_is(opcode, operations[row].opcode))
        row++;
    if (row == TC_COUNT(operations))
        return each_word(l, opcode, a, b);
    const bool is_signed = operations[row].is_signed;
    const tc_wide_operation wide = operations[row].wide;
    if (operations[row].instruction && a.type->bits <= WORD_BITS)
        return tc_low_narrowed(l, a.type,
                               tc_low_main(l, operations[row].instruction,
                                           tc_low_resize(l, a, WORD_BITS, is_signed).words[0],
                                           b.words[0]));
    if (divides_constants(wide, a, b))
        return tc_low_number(l, a.type,
                             wide >= TC_WIDE_REMAINDER ? a.words[0].number % b.words[0].number
                                                       : a.words[0].number / b.words[0].number);
    const tc_low_value wide_a = tc_low_resize(l, a, WIDE_BITS, is_signed);
    return tc_low_wide(l, wide, a.type, wide_a, tc_low_resize(l, b, WIDE_BITS, is_signed));
}

tc_low_word tc_low_has_any(tc_lowering *l, tc_low_value value, uint32_t bits)
{
    return tc_low_main_by(l, "cmpne", tc_low_main_by(l, "and", value.words[0], bits), 0);
}

/* A predicate is "eq" or "ne", or else 'u' or 's' and then "lt", "le", "gt" or "ge". */
tc_low_word tc_low_compare(tc_lowering *l, const char *predicate, tc_low_value a, tc_low_value b)
{
    const bool is_signed = predicate[0] == 's', is_wide = a.type->bits > WORD_BITS;
    if (!predicate[2]) {
        const char *name = predicate[0] == 'e' ? "cmpeq" : "cmpne";
        if (!is_wide)
            return tc_low_main(l, name, a.words[0], b.words[0]);
        require_narrow(l, a.type->bits);
        const tc_low_value differences = each_word(l, "xor", a, b);
        return tc_low_main_by(l, name,
                              tc_low_main(l, "or", differences.words[0], differences.words[1]), 0);
    }
    const bool is_inverted = predicate[2] == 'e', is_swapped = (predicate[1] == 'g') != is_inverted;
    const uint32_t bits = is_wide ? WIDE_BITS : WORD_BITS;
    const tc_low_value low = tc_low_resize(l, is_swapped ? b : a, bits, is_signed);
    const tc_low_value high = tc_low_resize(l, is_swapped ? a : b, bits, is_signed);
    const tc_low_word is_below =
        is_wide ? tc_low_has_any(l,
                                 tc_low_wide(l, is_signed ? TC_WIDE_ORDER_SIGNED : TC_WIDE_ORDER,
                                             low.type, low, high),
                                 TC_ORDER_BELOW)
                : tc_low_main(l, is_signed ? "cmpslt" : "cmpult", low.words[0], high.words[0]);
    return tc_low_main_by(l, "xor", is_below, is_inverted);
}

tc_low_value tc_low_choose(tc_lowering *l, tc_low_word condition, tc_low_value if_set,
                           tc_low_value if_zero)
{
    if (tc_low_is_constant(condition))
        return condition.number ? if_set : if_zero;
    const tc_low_value chosen = tc_low_zeros(l, if_set.type);
    for (uint32_t i = 0; i < tc_low_count_words(chosen.type); i++) {
        tc_action *action = tc_low_start(l, TC_DO_INSTRUCTION);
        tc_low_take(l, action, TC_M0, if_zero.words[i]);
        tc_low_take(l, action, TC_M0 + 1, condition);
        tc_low_take(l, action, TC_M0 + 2, if_set.words[i]);
        chosen.words[i] = tc_low_give(l, action, TC_M0);
        tc_low_emit(l, action, "movz $m0, $m1, $m2");
    }
    return chosen;
}

tc_low_value tc_low_logic(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value a = tc_low_operand(l, &it->operands[0]);
    return each_word(l, it->opcode, a, tc_low_operand(l, &it->operands[1]));
}

tc_low_value tc_low_integer_arithmetic(tc_lowering *l, const tc_ir_instruction *it,
                                       const tc_ir_type *type, const tc_low_value *operands)
{
    const tc_low_word count = operands[1].words[0];
    if (strstr(it->opcode, "sh") && it->type->kind != TC_IR_VECTOR &&
        !(tc_low_is_constant(count) && count.number < type->bits))
        tc_low_wide_by(l, TC_WIDE_CHECK_SHIFT, type, operands[1], type->bits);
    return tc_low_arithmetic(l, it->opcode, operands[0], operands[1]);
}

tc_low_value tc_low_integer_comparison(tc_lowering *l, const tc_ir_instruction *it,
                                       const tc_ir_type *type, const tc_low_value *operands)
{
    const tc_low_value truth = tc_low_zeros(l, type);
    truth.words[0] = tc_low_compare(l, it->predicate, operands[0], operands[1]);
    return truth;
}

tc_low_value tc_low_integer_cast(tc_lowering *l, const tc_ir_instruction *it,
                                 const tc_ir_type *type, const tc_low_value *operands)
{
    return tc_low_resize(l, operands[0], type->bits, tc_low_is(it->opcode, "sext"));
}

tc_low_value tc_low_select(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                           const tc_low_value *operands)
{
    (void)it;
    (void)type;
    return tc_low_choose(l, operands[0].words[0], operands[1], operands[2]);
}

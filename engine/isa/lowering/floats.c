/* Halves and floats are worked by the tile's instructions, and doubles by an action. A lone half
 * has a zero beside it, which raises no flag and stays a zero. */
#include "engine/isa/lowering/floats.h"

#include "engine/isa/actions/maths.h"
#include "engine/isa/lowering/integers.h"

enum { HALF = 16, FLOAT = 32, DOUBLE = 64 };

static tc_low_value convert(tc_lowering *l, tc_low_value value, uint32_t bits)
{
    const tc_ir_type *single = tc_low_float_type(l, FLOAT), *type = tc_low_float_type(l, bits);
    if (value.type->bits == bits)
        return value;
    if (value.type->bits == HALF)
        value = tc_low_narrowed(l, single, tc_low_aux_of_one(l, "f16tof32", value.words[0], ""));
    else if (value.type->bits == DOUBLE)
        value = tc_low_wide_by(l, TC_DOUBLE_TO_FLOAT, single, value, FLOAT);
    return bits == HALF
               ? tc_low_narrowed(l, type, tc_low_aux_of_one(l, "f32tof16", value.words[0], ""))
           : bits == DOUBLE ? tc_low_wide_by(l, TC_DOUBLE_FROM_FLOAT, type, value, FLOAT)
                            : value;
}

static const struct {
    const char *opcode, *of_halves, *of_floats;
    tc_wide_operation of_doubles;
} operations[] = {
    {"fadd", "f16v2add", "f32add", TC_DOUBLE_ADD},
    {"fsub", "f16v2sub", "f32sub", TC_DOUBLE_SUBTRACT},
    {"fmul", "f16v2mul", "f32mul", TC_DOUBLE_MULTIPLY},
    {"fdiv", NULL, "f32div", TC_DOUBLE_DIVIDE},
};

static tc_low_value operate_on_lane(tc_lowering *l, size_t row, tc_low_value a, tc_low_value b)
{
    tc_low_value results[2];
    if (row == TC_COUNT(operations)) {
        tc_low_call_maths_like(l, "fmod", (const tc_low_value[]){a, b}, 2, results);
        return results[0];
    }
    if (a.type->bits == DOUBLE)
        return tc_low_wide(l, operations[row].of_doubles, a.type, a, b);
    const tc_low_value x = convert(l, a, FLOAT), y = convert(l, b, FLOAT);
    const tc_low_word result = tc_low_aux(l, operations[row].of_floats, x.words[0], y.words[0]);
    return convert(l, tc_low_narrowed(l, x.type, result), a.type->bits);
}

tc_low_value tc_low_float_operation(tc_lowering *l, const char *opcode, tc_low_value a,
                                    tc_low_value b)
{
    size_t row = 0;
    while (row < TC_COUNT(operations) && !tc_low_is(opcode, operations[row].opcode))
        row++;
    if (tc_ir_lane_type(a.type)->bits == HALF && row < TC_COUNT(operations) &&
        operations[row].of_halves) {
        const tc_low_value result = tc_low_zeros(l, a.type);
        for (uint32_t i = 0; i < tc_low_count_words(a.type); i++)
            result.words[i] = tc_low_aux(l, operations[row].of_halves, a.words[i], b.words[i]);
        return result;
    }
    tc_low_value *lanes = TC_IR_NEW(l->job, tc_low_value, tc_ir_count_lanes(a.type));
    for (uint32_t i = 0; i < tc_ir_count_lanes(a.type); i++) {
        const tc_low_value x = tc_low_item(l, a, i);
        lanes[i] = operate_on_lane(l, row, x, tc_low_item(l, b, i));
    }
    return tc_low_of_items(l, a.type, lanes);
}

tc_low_value tc_low_float_arithmetic(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value a = tc_low_operand(l, &it->operands[0]);
    return tc_low_float_operation(l, it->opcode, a, tc_low_operand(l, &it->operands[1]));
}

tc_low_value tc_low_with_sign_bit(tc_lowering *l, const char *name, tc_low_value value)
{
    const uint64_t sign = UINT64_C(1) << (value.type->bits - 1);
    const bool clears = tc_low_is(name, "andc");
    return tc_low_arithmetic(l, clears ? "and" : name, value,
                             tc_low_number(l, value.type, clears ? sign - 1 : sign));
}

tc_low_value tc_low_negate(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                           const tc_low_value *operands)
{
    (void)it;
    (void)type;
    return tc_low_with_sign_bit(l, "xor", operands[0]);
}

/* By the TC_ORDER_ bits for which each is true. */
static const char *const predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};

/* The tile's comparisons signal on any NaN, which a test for NaNs must not. */
static tc_low_word is_unordered(tc_lowering *l, const tc_low_value *operands)
{
    tc_low_value classes[2];
    for (size_t i = 0; i < TC_COUNT(classes); i++)
        classes[i] = tc_low_wide_by(l, TC_WIDE_CLASSIFY, tc_low_integer_type(l, FLOAT), operands[i],
                                    operands[i].type->bits);
    return tc_low_has_any(l, tc_low_arithmetic(l, "or", classes[0], classes[1]), TC_CLASSES_OF_NAN);
}

static tc_low_word compare_ordered(tc_lowering *l, uint32_t orders, const tc_low_value *operands)
{
    enum { UNEQUAL = TC_ORDER_ABOVE | TC_ORDER_BELOW, ORDERED = UNEQUAL | TC_ORDER_EQUAL };
    if (!orders)
        return tc_low_constant(0);
    if (orders == ORDERED)
        return tc_low_main_by(l, "xor", is_unordered(l, operands), 1);
    if (orders == UNEQUAL) {
        const tc_low_word is_above = compare_ordered(l, TC_ORDER_ABOVE, operands);
        return tc_low_main(l, "or", is_above, compare_ordered(l, TC_ORDER_BELOW, operands));
    }
    const char *name = TC_IR_PRINTF(
        l->job, "%scmp%s", operands->type->bits == HALF ? "f16v2" : "f32", predicates[orders] + 1);
    return tc_low_main_by(l, "and", tc_low_aux(l, name, operands[0].words[0], operands[1].words[0]),
                          1);
}

tc_low_value tc_low_float_comparison(tc_lowering *l, const tc_ir_instruction *it,
                                     const tc_ir_type *type, const tc_low_value *operands)
{
    uint32_t orders = 0;
    while (orders + 1 < TC_COUNT(predicates) && !tc_low_is(it->predicate, predicates[orders]))
        orders++;
    const tc_low_value truth = tc_low_zeros(l, type);
    const bool is_inverted = orders & TC_ORDER_NONE;
    if (operands->type->bits == DOUBLE)
        truth.words[0] = tc_low_has_any(
            l, tc_low_wide(l, TC_DOUBLE_ORDER, operands->type, operands[0], operands[1]), orders);
    else
        truth.words[0] = tc_low_main_by(
            l, "xor", compare_ordered(l, is_inverted ? ~orders % TC_ORDER_NONE : orders, operands),
            is_inverted);
    return truth;
}

tc_low_value tc_low_float_cast(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                               const tc_low_value *operands)
{
    (void)it;
    return convert(l, operands[0], type->bits);
}

tc_low_value tc_low_to_integer(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                               const tc_low_value *operands)
{
    const bool is_signed = tc_low_is(it->opcode, "fptosi");
    if (operands->type->bits == DOUBLE || type->bits > FLOAT)
        return tc_low_wide_by(l, is_signed ? TC_DOUBLE_TO_WIDE_SIGNED : TC_DOUBLE_TO_WIDE, type,
                              convert(l, operands[0], DOUBLE), type->bits);
    /* The conversions round to nearest, so the card's compiler first rounds toward zero. */
    const tc_low_word whole =
        tc_low_aux_of_one(l, "f32int", convert(l, operands[0], FLOAT).words[0], ", 3");
    return tc_low_narrowed(l, type,
                           tc_low_aux_of_one(l, is_signed ? "f32toi32" : "f32toui32", whole, ""));
}

tc_low_value tc_low_from_integer(tc_lowering *l, const tc_ir_instruction *it,
                                 const tc_ir_type *type, const tc_low_value *operands)
{
    const bool is_signed = tc_low_is(it->opcode, "sitofp");
    const tc_ir_type *first = tc_low_float_type(l, TC_MAX(type->bits, FLOAT));
    if (type->bits == DOUBLE || operands->type->bits > FLOAT)
        return convert(l,
                       tc_low_wide_by(l, is_signed ? TC_WIDE_TO_FLOAT_SIGNED : TC_WIDE_TO_FLOAT,
                                      first, tc_low_resize(l, operands[0], DOUBLE, is_signed),
                                      first->bits),
                       type->bits);
    const tc_low_word word = tc_low_resize(l, operands[0], FLOAT, is_signed).words[0];
    const tc_low_word single =
        tc_low_aux_of_one(l, is_signed ? "f32fromi32" : "f32fromui32", word, "");
    return convert(l, tc_low_narrowed(l, first, single), type->bits);
}

static tc_low_value give_value(tc_lowering *l, tc_action *action, const tc_ir_type *type)
{
    const tc_low_value value = tc_low_new_slots(l, type);
    for (uint32_t i = 0; i < tc_low_count_words(type); i++)
        tc_low_give_to(l, action, TC_NO_REGISTER, value.words[i]);
    return value;
}

bool tc_low_call_maths(tc_lowering *l, const char *name, const tc_low_value *arguments,
                       size_t n_arguments, tc_low_value results[2])
{
    tc_maths_function found;
    if (!tc_maths_find(name, &found))
        return false;
    const tc_ir_type *type = tc_low_float_type(l, 8 * found.float_bytes);
    tc_action *action = tc_low_start(l, TC_DO_MATHS);
    action->number = found.row;
    action->size_bytes = found.float_bytes;
    results[0] = results[1] = (tc_low_value){0};
    size_t n_results = 0;
    if (found.result)
        results[n_results++] =
            give_value(l, action, found.result == 'l' ? tc_low_integer_type(l, DOUBLE) : type);
    for (size_t i = 0; found.arguments[i]; i++) {
        const char kind = found.arguments[i];
        if (kind == 'F' || kind == 'I') {
            results[n_results++] =
                give_value(l, action, kind == 'F' ? type : tc_low_integer_type(l, FLOAT));
            continue;
        }
        if (i >= n_arguments || (kind == 'f') != (arguments[i].type->kind == TC_IR_FLOAT))
            TC_LOW_REFUSE(l, "this calls '%s' with other arguments than <math.h> gives it", name);
        const tc_low_value argument =
            kind == 'f' ? convert(l, arguments[i], type->bits) : arguments[i];
        for (uint32_t k = 0; k < (kind == 'f' ? tc_low_count_words(type) : 1); k++)
            tc_low_take(l, action, TC_NO_REGISTER, argument.words[k]);
    }
    tc_low_emit(l, action, "nop");
    l->result->uses_maths = true;
    return true;
}

bool tc_low_call_maths_like(tc_lowering *l, const char *name, const tc_low_value *arguments,
                            size_t n_arguments, tc_low_value results[2])
{
    if (!n_arguments || arguments->type->kind != TC_IR_FLOAT)
        return false;
    const uint32_t bits = arguments->type->bits;
    if (!tc_low_call_maths(l, TC_IR_PRINTF(l->job, "%s%s", name, bits == DOUBLE ? "" : "f"),
                           arguments, n_arguments, results))
        return false;
    for (size_t i = 0; i < 2 && results[i].type; i++)
        if (results[i].type->kind == TC_IR_FLOAT)
            results[i] = convert(l, results[i], bits);
    return true;
}

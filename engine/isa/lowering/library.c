/* Two tables of name patterns: one of functions that work on whole operands, and one of those that
 * work lane by lane. */
#include "engine/isa/lowering/library.h"

#include "engine/isa/lowering/failures.h"
#include "engine/isa/lowering/floats.h"
#include "engine/isa/lowering/integers.h"
#include "engine/isa/lowering/memory.h"

#define INTRINSIC "llvm."

static tc_low_word word_of(tc_lowering *l, const tc_ir_instruction *it, size_t index)
{
    if (index >= it->n_operands)
        TC_LOW_REFUSE(l, "this calls '%s' with too few arguments", it->callee.name);
    return tc_low_operand(l, &it->operands[index]).words[0];
}

static tc_low_value give_nothing(tc_lowering *l, const tc_ir_instruction *it)
{
    return tc_low_zeros(l, it->type);
}

static tc_low_value give_first(tc_lowering *l, const tc_ir_instruction *it)
{
    return tc_low_operand(l, &it->operands[0]);
}

static tc_low_value give_unknown_size(tc_lowering *l, const tc_ir_instruction *it)
{
    return tc_low_number(l, it->type, word_of(l, it, 1).number ? 0 : UINT32_MAX);
}

static tc_low_value change_memory(tc_lowering *l, const tc_ir_instruction *it)
{
    const char *name = it->callee.name;
    const tc_low_word words[] = {word_of(l, it, 0), word_of(l, it, 1), word_of(l, it, 2)};
    const bool sets = strstr(name, "memset") != NULL;
    const uint32_t align = TC_MIN(it->operands[0].align, it->operands[!sets].align);
    /* A part of an object, such as its first member, is moved in smaller pieces. */
    const uint32_t most = tc_low_is_constant(words[2]) ? words[2].number | 8 : 1;
    tc_low_emit(l,
                tc_low_access(l,
                              sets                     ? TC_DO_MEMSET
                              : strstr(name, "memcpy") ? TC_DO_MEMCPY
                                                       : TC_DO_MEMMOVE,
                              words, TC_COUNT(words), TC_MIN(TC_MAX(align, 1), most & -most)),
                TC_ACCESS_CARRIER);
    return tc_low_narrowed(l, it->operands[0].type, words[0]);
}

/* An action that takes every word of every argument, and gives a result of the call's type. */
static tc_low_value act_on_arguments(tc_lowering *l, const tc_ir_instruction *it, tc_action *action,
                                     size_t n_needed, size_t n_given)
{
    word_of(l, it, n_needed - 1);
    for (size_t i = 0; i < it->n_operands; i++) {
        const tc_low_value value = tc_low_operand(l, &it->operands[i]);
        for (uint32_t k = 0; k < tc_low_count_words(value.type); k++)
            tc_low_take(l, action, TC_NO_REGISTER, value.words[k]);
    }
    const tc_low_value result = tc_low_zeros(l, it->type);
    for (size_t i = 0; i < n_given; i++)
        result.words[i] = tc_low_give(l, action, TC_NO_REGISTER);
    tc_low_emit(l, action, action->kind == TC_DO_CONVERT ? "nop" : TC_ACCESS_CARRIER);
    return result;
}

static tc_low_value compare_memory(tc_lowering *l, const tc_ir_instruction *it)
{
    return act_on_arguments(l, it, tc_low_start(l, TC_DO_MEMCMP), 3, 1);
}

static tc_low_value measure_string(tc_lowering *l, const tc_ir_instruction *it)
{
    return act_on_arguments(l, it, tc_low_start(l, TC_DO_STRLEN), 1, 1);
}

static tc_low_value convert(tc_lowering *l, const tc_ir_instruction *it)
{
    return act_on_arguments(l, it, tc_low_start(l, TC_DO_CONVERT), 3, 2);
}

static tc_low_value print(tc_lowering *l, const tc_ir_instruction *it)
{
    tc_action *action = tc_low_start(l, TC_DO_PRINT);
    action->text = tc_low_is(it->callee.name, "puts")      ? "%s\n"
                   : tc_low_is(it->callee.name, "putchar") ? "%c"
                                                           : NULL;
    return act_on_arguments(l, it, action, 1, 1);
}

/* The name is "llvm.", then 's' or 'u', and then the opcode. */
static tc_low_value detect_overflow(tc_lowering *l, const tc_ir_instruction *it)
{
    const char *name = it->callee.name + strlen(INTRINSIC);
    const bool is_signed = name[0] == 's';
    const uint32_t bits = it->operands[0].type->bits;
    if (bits > 32)
        TC_LOW_REFUSE(l, "this looks for an overflow of integers with more than 32 bits, which "
                         "cannot run here");
    tc_low_value wide[2], results[2];
    for (size_t i = 0; i < TC_COUNT(wide); i++)
        wide[i] = tc_low_resize(l, tc_low_operand(l, &it->operands[i]), 64, is_signed);
    const tc_low_value exact =
        tc_low_arithmetic(l, TC_IR_PRINTF(l->job, "%.3s", name + 1), wide[0], wide[1]);
    results[0] = tc_low_resize(l, exact, bits, false);
    results[1] = tc_low_narrowed(
        l, it->type->members[1],
        tc_low_compare(l, "ne", exact, tc_low_resize(l, results[0], 64, is_signed)));
    return tc_low_of_items(l, it->type, results);
}

static tc_low_value multiply_and_add(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value a = tc_low_operand(l, &it->operands[0]);
    const tc_low_value product =
        tc_low_float_operation(l, "fmul", a, tc_low_operand(l, &it->operands[1]));
    return tc_low_float_operation(l, "fadd", product, tc_low_operand(l, &it->operands[2]));
}

static const struct {
    const char *patterns;
    tc_low_rule *rule;
} of_wholes[] = {
    {"llvm.mem@(cpy|move|set).*|?(tc_)mem@(cpy|move|set)", change_memory},
    {"memcmp|bcmp", compare_memory},
    {"strlen", measure_string},
    {"printf|puts|putchar", print},
    {"tc_ipu_convert", convert},
    {"llvm.[su]@(add|sub|mul).with.overflow.*", detect_overflow},
    {"llvm.fmuladd.*", multiply_and_add},
    {"llvm.@(expect|threadlocal.address|annotation|ptr.annotation).*", give_first},
    {"llvm.objectsize.*", give_unknown_size},
    /* Hints to an optimiser. Nothing runs after the last case, and so no destructor does. */
    {"llvm.@(dbg|lifetime|invariant|experimental.noalias|var.annotation|is.constant).*|"
     "llvm.@(assume|prefetch|stacksave|stackrestore|donothing)*|atexit|__cxa_atexit",
     give_nothing},
};

static tc_low_value absolute(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                             const tc_low_value *operands)
{
    (void)it;
    if (type->kind == TC_IR_FLOAT)
        return tc_low_with_sign_bit(l, "andc", operands[0]);
    const tc_low_value zero = tc_low_zeros(l, type);
    const tc_low_word is_negative = tc_low_compare(l, "slt", operands[0], zero);
    return tc_low_choose(l, is_negative, tc_low_arithmetic(l, "sub", zero, operands[0]),
                         operands[0]);
}

static tc_low_value copy_sign(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                              const tc_low_value *operands)
{
    const tc_low_value size = absolute(l, it, type, operands);
    return tc_low_arithmetic(l, "or", size, tc_low_with_sign_bit(l, "and", operands[1]));
}

static tc_low_value pick_extreme(tc_lowering *l, const tc_ir_instruction *it,
                                 const tc_ir_type *type, const tc_low_value *operands)
{
    (void)type;
    const char *name = it->callee.name + strlen(INTRINSIC);
    const char predicate[] = {name[0], tc_low_starts(name + 1, "min") ? 'l' : 'g', 't', '\0'};
    return tc_low_choose(l, tc_low_compare(l, predicate, operands[0], operands[1]), operands[0],
                         operands[1]);
}

static tc_low_value mask_pointer(tc_lowering *l, const tc_ir_instruction *it,
                                 const tc_ir_type *type, const tc_low_value *operands)
{
    (void)it;
    (void)type;
    return tc_low_arithmetic(l, "and", operands[0], operands[1]);
}

static tc_low_value test_class(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                               const tc_low_value *operands)
{
    (void)it;
    const tc_low_value classes = tc_low_wide_by(l, TC_WIDE_CLASSIFY, tc_low_integer_type(l, 32),
                                                operands[0], operands[0].type->bits);
    return tc_low_narrowed(l, type, tc_low_has_any(l, classes, operands[1].words[0].number));
}

static tc_low_value count_bits(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                               const tc_low_value *operands)
{
    const char *name = it->callee.name;
    const tc_wide_operation operation = strstr(name, "ctlz")    ? TC_WIDE_LEADING_ZEROS
                                        : strstr(name, "cttz")  ? TC_WIDE_TRAILING_ZEROS
                                        : strstr(name, "ctpop") ? TC_WIDE_COUNT_ONES
                                        : strstr(name, "bswap") ? TC_WIDE_SWAP_BYTES
                                                                : TC_WIDE_REVERSE_BITS;
    return tc_low_wide_by(l, operation, type, operands[0], type->bits);
}

/* The two operands side by side, shifted by the third. The other part goes in two steps, since a
 * shift by the whole width is none. */
static tc_low_value shift_pair(tc_lowering *l, const tc_ir_instruction *it, const tc_ir_type *type,
                               const tc_low_value *operands)
{
    const bool goes_left = strstr(it->callee.name, "fshl") != NULL;
    const char *along = goes_left ? "shl" : "lshr", *against = goes_left ? "lshr" : "shl";
    const tc_low_value most = tc_low_number(l, type, type->bits - 1);
    const tc_low_value count = tc_low_arithmetic(l, "and", operands[2], most);
    const tc_low_value kept = tc_low_arithmetic(l, along, operands[!goes_left], count);
    const tc_low_value begun =
        tc_low_arithmetic(l, against, operands[goes_left], tc_low_number(l, type, 1));
    return tc_low_arithmetic(
        l, "or", kept,
        tc_low_arithmetic(l, against, begun, tc_low_arithmetic(l, "xor", count, most)));
}

static tc_low_value fit_result(tc_lowering *l, const tc_ir_type *type, const tc_low_value *results)
{
    return type->kind == TC_IR_STRUCT    ? tc_low_of_items(l, type, results)
           : type->kind == TC_IR_INTEGER ? tc_low_resize(l, results[0], type->bits, true)
           : type->kind == TC_IR_FLOAT   ? results[0]
                                         : (tc_low_value){0};
}

static tc_low_value call_maths_intrinsic(tc_lowering *l, const tc_ir_instruction *it,
                                         const tc_ir_type *type, const tc_low_value *operands)
{
    const char *name = it->callee.name + strlen(INTRINSIC);
    name = tc_low_starts(name, "minnum") ? "fmin"
           : tc_low_starts(name, "maxnum")
               ? "fmax"
               : TC_IR_PRINTF(l->job, "%.*s", (int)strcspn(name, "."), name);
    tc_low_value results[2];
    if (!tc_low_call_maths_like(l, name, operands, it->n_operands, results))
        TC_LOW_REFUSE(l, "this uses a built-in of clang's that cannot run here (%s)",
                      it->callee.name);
    return fit_result(l, type, results);
}

static const struct {
    const char *patterns;
    tc_low_lane_rule *rule;
} of_lanes[] = {
    {"llvm.?(f)abs.*|?(l|ll)abs|fabs?([fl])", absolute},
    {"llvm.copysign.*", copy_sign},
    {"llvm.[su]@(min|max).*", pick_extreme},
    {"llvm.ptrmask.*", mask_pointer},
    {"llvm.is.fpclass.*", test_class},
    {"llvm.@(ctlz|cttz|ctpop|bswap|bitreverse).*", count_bits},
    {"llvm.fsh[lr].*", shift_pair},
    {"llvm.*", call_maths_intrinsic},
};

static bool call_maths(tc_lowering *l, const tc_ir_instruction *it, tc_low_value *result)
{
    tc_low_value *arguments = TC_IR_NEW(l->job, tc_low_value, it->n_operands), results[2];
    for (size_t i = 0; i < it->n_operands; i++)
        arguments[i] = tc_low_operand(l, &it->operands[i]);
    if (!tc_low_call_maths(l, it->callee.name, arguments, it->n_operands, results))
        return false;
    const size_t n_returned = it->type->kind != TC_IR_VOID;
    for (size_t i = n_returned; i < TC_COUNT(results) && results[i].type; i++)
        tc_low_store_to(l, results[i], word_of(l, it, 1 + i - n_returned), 4);
    *result = fit_result(l, it->type, results);
    return true;
}

bool tc_low_call_library(tc_lowering *l, const tc_ir_instruction *it, tc_low_value *result)
{
    const char *name = it->callee.name, *failure = tc_low_find_failure(name);
    if (failure) {
        const tc_low_word string = strchr(failure, '*') ? word_of(l, it, 0) : tc_low_constant(0);
        tc_low_fail(l, failure, &string);
        *result = give_nothing(l, it);
        return true;
    }
    for (size_t i = 0; i < TC_COUNT(of_wholes); i++) {
        if (tc_low_matches(of_wholes[i].patterns, name)) {
            *result = of_wholes[i].rule(l, it);
            return true;
        }
    }
    for (size_t i = 0; i < TC_COUNT(of_lanes); i++) {
        if (tc_low_matches(of_lanes[i].patterns, name)) {
            *result = tc_low_each_lane(l, it, of_lanes[i].rule);
            return true;
        }
    }
    return call_maths(l, it, result);
}

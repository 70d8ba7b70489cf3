/* Arguments go in $m0 to $m3 and $a0 to $a5, and then on the stack. A struct is passed as a pointer
 * to a copy, and returned through one. */
#include "engine/isa/lowering/calls.h"

#include "engine/isa/lowering/integers.h"
#include "engine/isa/lowering/library.h"
#include "engine/isa/lowering/memory.h"
#include "engine/isa/lowering/symbols.h"

enum {
    ARGUMENT_REGISTERS = 0xf | 0x3f << TC_A0,
    MAIN_REGISTERS = (1 << TC_A0) - 1,
    KEPT_REGISTERS = (TC_PRESERVED_REGISTERS & ~(1 << TC_SP)) | 1 << TC_LR,
    STACK_ALIGN = 8,
};

typedef struct {
    uint32_t used; /* registers */
    uint32_t stack_bytes;
} assigner;

typedef struct {
    uint32_t in_register; /* or TC_NO_REGISTER */
    uint32_t offset;      /* from $sp */
} home;

uint32_t tc_low_registers_for(const tc_ir_type *type)
{
    const tc_ir_type *lane = tc_ir_lane_type(type);
    return lane->kind == TC_IR_FLOAT && lane->bits <= 32 ? ~(uint32_t)MAIN_REGISTERS
                                                         : MAIN_REGISTERS;
}

/* Where each word of a value goes. A vector goes in aligned pairs. */
static const home *assign(tc_lowering *l, assigner *a, const tc_ir_type *type)
{
    const uint32_t n_words = tc_low_count_words(type);
    const uint32_t step = type->kind == TC_IR_VECTOR && n_words % 2 == 0 ? 2 : 1;
    const uint32_t piece = (1u << step) - 1;
    const uint32_t allowed = ARGUMENT_REGISTERS & tc_low_registers_for(type);
    home *homes = TC_IR_NEW(l->job, home, n_words);
    for (uint32_t word = 0; word < n_words; word += step) {
        uint32_t first = 0;
        while (first < TC_NO_REGISTER && piece << first & ~(allowed & ~a->used))
            first += step;
        const uint32_t offset = (uint32_t)tc_round_up(a->stack_bytes, UINT64_C(4) * step);
        for (uint32_t i = 0; i < step; i++)
            homes[word + i] = (home){TC_MIN(first + i, TC_NO_REGISTER), offset + 4 * i};
        if (first < TC_NO_REGISTER)
            a->used |= piece << first;
        else
            a->stack_bytes = offset + 4 * step;
    }
    return homes;
}

static const home *assign_result(tc_lowering *l, const tc_ir_type *type, uint32_t *used)
{
    assigner a = {0};
    const home *homes = assign(l, &a, type);
    if (a.stack_bytes)
        TC_LOW_REFUSE(l, "this function's result does not fit in registers; return it through a "
                         "pointer");
    *used = a.used;
    return homes;
}

static tc_low_value widen(tc_lowering *l, tc_low_value value, bool is_signed)
{
    return is_signed && value.type->bits < 32 ? tc_low_resize(l, value, 32, true) : value;
}

static tc_low_value narrow(tc_lowering *l, tc_low_value value)
{
    return tc_low_count_words(value.type) == 1 ? tc_low_narrowed(l, value.type, value.words[0])
                                               : value;
}

static tc_low_value give_registers(tc_lowering *l, tc_action *action, const tc_ir_type *type,
                                   const home *homes)
{
    const tc_low_value value = tc_low_zeros(l, type);
    for (uint32_t i = 0; i < tc_low_count_words(type); i++)
        if (homes[i].in_register != TC_NO_REGISTER)
            value.words[i] = tc_low_give(l, action, homes[i].in_register);
    return value;
}

static void define_parameter(tc_lowering *l, const tc_ir_value *parameter, tc_low_value value,
                             const home *homes, tc_low_word callers_stack)
{
    for (uint32_t i = 0; i < tc_low_count_words(value.type); i++)
        if (homes[i].in_register == TC_NO_REGISTER)
            value.words[i] = tc_low_load_from(l, tc_low_integer_type(l, 32),
                                              tc_low_plus(callers_stack, homes[i].offset), 4)
                                 .words[0];
    if (parameter->copied) {
        const uint32_t size_bytes = parameter->copied->size_bytes;
        const tc_low_word words[] = {tc_low_make_room(l, size_bytes, parameter->align),
                                     value.words[0], tc_low_constant(size_bytes)};
        tc_low_emit(l,
                    tc_low_access(l, TC_DO_MEMMOVE, words, TC_COUNT(words),
                                  TC_MIN(TC_MAX(parameter->align, 1), STACK_ALIGN)),
                    TC_ACCESS_CARRIER);
        value.words[0] = words[0];
    }
    tc_low_define(l, parameter->name, narrow(l, value));
}

tc_action *tc_low_enter(tc_lowering *l)
{
    tc_low_function *function = &l->function;
    const size_t count = function->ir.n_parameters;
    tc_action *enter = tc_low_start(l, TC_DO_ENTER);
    function->frame = tc_low_give(l, enter, TC_SP);
    const tc_low_word callers_stack = tc_low_give(l, enter, TC_NO_REGISTER);
    for (uint32_t number = 0; number < TC_REGISTER_COUNT; number++)
        if (KEPT_REGISTERS >> number & 1)
            function->kept[number] = tc_low_give(l, enter, number);
    assigner a = {0};
    const home **homes = TC_IR_NEW(l->job, const home *, count);
    tc_low_value *values = TC_IR_NEW(l->job, tc_low_value, count);
    for (size_t i = 0; i < count; i++) {
        homes[i] = assign(l, &a, function->ir.parameters[i].type);
        values[i] = give_registers(l, enter, function->ir.parameters[i].type, homes[i]);
    }
    tc_low_emit(l, enter, "nop");
    function->kept[TC_SP] = callers_stack;
    for (size_t i = 0; i < count; i++)
        define_parameter(l, &function->ir.parameters[i], values[i], homes[i], callers_stack);
    return enter;
}

tc_low_value tc_low_return(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_function *function = &l->function;
    tc_low_check_fences(l);
    tc_action *leave = tc_low_start(l, TC_DO_LEAVE);
    uint32_t used = 0;
    if (it->n_operands) {
        const tc_low_value result =
            widen(l, tc_low_operand(l, &it->operands[0]), function->ir.result.is_signed);
        const home *homes = assign_result(l, result.type, &used);
        for (uint32_t i = 0; i < tc_low_count_words(result.type); i++)
            tc_low_take(l, leave, homes[i].in_register, result.words[i]);
    }
    for (uint32_t number = 0; number < TC_REGISTER_COUNT; number++)
        if (function->kept[number].slot)
            tc_low_take(l, leave, number, function->kept[number]);
    /* The card's compiler may use any of the others, so assembly must not count on them. */
    if (function->symbol->is_named_by_assembly)
        leave->number = TC_WRITABLE_REGISTERS & ~(KEPT_REGISTERS | TC_PRESERVED_REGISTERS | used);
    tc_low_emit(l, leave, "br $lr");
    return (tc_low_value){0};
}

tc_action *tc_low_start_check(tc_lowering *l, tc_action_kind kind, const tc_action *watch,
                              uint32_t free)
{
    tc_action *check = tc_low_start(l, kind);
    check->n_taken = watch->n_taken;
    check->taken = watch->taken;
    check->number = free;
    return check;
}

static void pass_arguments(tc_lowering *l, const tc_ir_instruction *it, tc_action *call)
{
    assigner a = {0};
    const home **homes = TC_IR_NEW(l->job, const home *, it->n_operands);
    for (size_t i = 0; i < it->n_operands; i++)
        homes[i] = assign(l, &a, it->operands[i].type);
    const uint32_t stack_bytes = (uint32_t)tc_round_up(a.stack_bytes, STACK_ALIGN);
    const tc_low_word stack = tc_low_plus(l->function.frame, -stack_bytes);
    l->function.n_argument_bytes = TC_MAX(l->function.n_argument_bytes, stack_bytes);
    for (size_t i = 0; i < it->n_operands; i++) {
        const tc_low_value value =
            widen(l, tc_low_operand(l, &it->operands[i]), it->operands[i].is_signed);
        for (uint32_t k = 0; k < tc_low_count_words(value.type); k++) {
            if (homes[i][k].in_register != TC_NO_REGISTER)
                tc_low_take(l, call, homes[i][k].in_register, value.words[k]);
            else
                tc_low_store_to(l, tc_low_narrowed(l, tc_low_integer_type(l, 32), value.words[k]),
                                tc_low_plus(stack, homes[i][k].offset), 4);
        }
    }
    tc_low_take(l, call, TC_SP, stack);
}

/* `call` takes only a label, so the return address is set beside the arguments. */
static void call_through_pointer(tc_lowering *l, const tc_ir_instruction *it, tc_action *call)
{
    enum { TARGET = 6 };
    const char *label = TC_IR_PRINTF(l->job, ".L%u", (unsigned)l->n_labels++);
    l->has_indirect_calls = true;
    tc_low_take(l, call, TC_LR, (tc_low_word){.symbol = label});
    tc_low_take(l, call, TARGET, tc_low_operand(l, &it->callee).words[0]);
    tc_low_emit(l, call, "br %s", tc_register_names[TARGET]);
    tc_text_printf(&l->code, "%s:\n", label);
}

tc_low_value tc_low_call(tc_lowering *l, const tc_ir_instruction *it)
{
    const char *name = it->callee.kind == TC_IR_NUMBER ? it->callee.name : NULL;
    tc_low_symbol *compiled = name ? tc_low_want(l, name) : NULL;
    tc_low_value result;
    if (name && !compiled && !tc_low_is_in_assembly(l, name) && tc_low_call_library(l, it, &result))
        return result;
    const char *label = name ? tc_low_label_of(l, name) : NULL;

    tc_action *call = tc_low_start(l, compiled ? TC_DO_INSTRUCTION : TC_DO_WATCH);
    pass_arguments(l, it, call);
    if (label)
        tc_low_emit(l, call, "call $lr, %s", label);
    else
        call_through_pointer(l, it, call);
    if (compiled)
        *TC_IR_APPEND(l->job, l->function.symbol->callees, l->function.symbol->n_callees) =
            compiled;

    tc_action *after =
        compiled ? tc_low_start(l, TC_DO_INSTRUCTION)
                 : tc_low_start_check(l, TC_DO_CHECK_CALL, call, ~(uint32_t)TC_PRESERVED_REGISTERS);
    after->text = tc_low_keep(l, name ? name : "a function through a pointer");
    result = give_registers(l, after, it->type, assign_result(l, it->type, &(uint32_t){0}));
    tc_low_emit(l, after, "nop");
    return narrow(l, result);
}

/* Writes the blocks that can be reached, in their order, and hands each instruction to its rule. A
 * branch on a constant leaves the other side out, as the card's compiler does: inline assembly
 * there need not assemble. */
#include "engine/isa/lowering/function.h"

#include "engine/isa/lowering/calls.h"
#include "engine/isa/lowering/floats.h"
#include "engine/isa/lowering/integers.h"
#include "engine/isa/lowering/lanes.h"
#include "engine/isa/lowering/memory.h"
#include "engine/isa/lowering/statement.h"

typedef struct {
    const tc_ir_block *ir;
    uint32_t label;
    bool is_reached, is_written;
} block;

static const char blocks_scope = 0;

static block *find_block(tc_lowering *l, const tc_ir_value *label)
{
    block *found = tc_map_get(&l->function.names, tc_map_text(&blocks_scope, label->name));
    if (!found)
        TC_LOW_REFUSE(l, "clang's IR branches to '%s', which it does not define", label->name);
    return found;
}

/* Each way into a block leaves a phi's value here, since the phi's own slots may still be in use.
 */
static tc_low_value find_incoming(tc_lowering *l, const tc_ir_instruction *phi)
{
    return tc_low_operand(l, &(tc_ir_value){TC_IR_LOCAL, phi->type,
                                            .name = TC_IR_PRINTF(l->job, "into %s", phi->result)});
}

static tc_low_value take_incoming(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value value = tc_low_new_slots(l, it->type);
    tc_low_copy(l, value.words, find_incoming(l, it).words, tc_low_count_words(it->type));
    return value;
}

/* Returns the label to go to. */
static unsigned lead_to(tc_lowering *l, const tc_ir_value *label)
{
    block *target = find_block(l, label);
    target->is_reached = true;
    for (size_t i = 0; i < target->ir->n_instructions; i++) {
        const tc_ir_instruction *phi = &target->ir->instructions[i];
        if (!tc_low_is(phi->opcode, "phi"))
            break;
        for (size_t k = 0; k < phi->n_operands; k += 2) {
            if (!tc_low_is(phi->operands[k + 1].name, l->function.block->name))
                continue;
            const tc_low_value value = tc_low_operand(l, &phi->operands[k]);
            tc_low_copy(l, find_incoming(l, phi).words, value.words, tc_low_count_words(phi->type));
        }
    }
    return target->label;
}

/* Returns whether it is sure to be taken. */
static bool branch_if(tc_lowering *l, tc_low_word condition, const tc_ir_value *label)
{
    if (tc_low_is_constant(condition) && !condition.number)
        return false;
    const unsigned target = lead_to(l, label);
    if (tc_low_is_constant(condition)) {
        l->function.last_jump = (tc_low_jump){target, l->code.length};
        TC_LOW_EMIT_PLAIN(l, "bri .L%u", target);
        return true;
    }
    tc_action *action = tc_low_start(l, TC_DO_INSTRUCTION);
    tc_low_take(l, action, TC_M0, condition);
    tc_low_emit(l, action, "brnz $m0, .L%u", target);
    return false;
}

static tc_low_value branch(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_word condition =
        it->n_operands == 1 ? tc_low_constant(0) : tc_low_operand(l, &it->operands[0]).words[0];
    if (it->n_operands == 1 || !branch_if(l, condition, &it->operands[1]))
        branch_if(l, tc_low_constant(1), &it->operands[it->n_operands - 1]);
    return (tc_low_value){0};
}

static tc_low_value choose_case(tc_lowering *l, const tc_ir_instruction *it)
{
    const tc_low_value value = tc_low_operand(l, &it->operands[0]);
    for (size_t i = 2; i < it->n_operands; i += 2)
        if (branch_if(l, tc_low_compare(l, "eq", value, tc_low_operand(l, &it->operands[i])),
                      &it->operands[i + 1]))
            return (tc_low_value){0};
    branch_if(l, tc_low_constant(1), &it->operands[1]);
    return (tc_low_value){0};
}

static tc_low_value stop(tc_lowering *l, const tc_ir_instruction *it)
{
    (void)it;
    tc_low_fail(l, "it reached a place that its compiler may take to be unreachable", NULL);
    return (tc_low_value){0};
}

static const struct {
    const char *opcodes;
    tc_low_rule *of_whole;
    tc_low_lane_rule *of_lane;
} rules[] = {
    {" load ", tc_low_load, NULL},
    {" store ", tc_low_store, NULL},
    {" alloca ", tc_low_alloca, NULL},
    {" getelementptr ", tc_low_element_address, NULL},
    {" bitcast freeze ", tc_low_reinterpret, NULL},
    {" call ", tc_low_call, NULL},
    {" asm ", tc_low_statement, NULL},
    {" ret ", tc_low_return, NULL},
    {" br ", branch, NULL},
    {" switch ", choose_case, NULL},
    {" phi ", take_incoming, NULL},
    {" unreachable ", stop, NULL},
    {" add sub mul udiv sdiv urem srem shl lshr ashr ", NULL, tc_low_integer_arithmetic},
    {" and or xor ", tc_low_logic, NULL},
    {" icmp ", NULL, tc_low_integer_comparison},
    {" trunc zext sext ptrtoint inttoptr ", NULL, tc_low_integer_cast},
    {" select ", NULL, tc_low_select},
    {" fadd fsub fmul fdiv frem ", tc_low_float_arithmetic, NULL},
    {" fneg ", NULL, tc_low_negate},
    {" fcmp ", NULL, tc_low_float_comparison},
    {" fptrunc fpext ", NULL, tc_low_float_cast},
    {" fptosi fptoui ", NULL, tc_low_to_integer},
    {" sitofp uitofp ", NULL, tc_low_from_integer},
    {" extractelement ", tc_low_extract_element, NULL},
    {" insertelement ", tc_low_insert_element, NULL},
    {" shufflevector ", tc_low_shuffle, NULL},
    {" extractvalue ", tc_low_extract_member, NULL},
    {" insertvalue ", tc_low_insert_member, NULL},
};

static const char *name_construct(const char *opcode)
{
    return tc_low_is(opcode, "callbr")       ? "asm goto"
           : tc_low_is(opcode, "indirectbr") ? "a computed goto"
           : strstr(" atomic atomicrmw cmpxchg fence ", opcode)
               ? "an atomic operation, and workers have none"
               : opcode;
}

static tc_low_value compute(tc_lowering *l, const tc_ir_instruction *it)
{
    const char *word = TC_IR_PRINTF(l->job, " %s ", it->opcode);
    size_t row = 0;
    while (row < TC_COUNT(rules) && !strstr(rules[row].opcodes, word))
        row++;
    if (row == TC_COUNT(rules))
        TC_LOW_REFUSE(l, "this cannot run here, since it uses %s", name_construct(it->opcode));
    return rules[row].of_whole ? rules[row].of_whole(l, it)
                               : tc_low_each_lane(l, it, rules[row].of_lane);
}

static void write_instruction(tc_lowering *l, const tc_ir_instruction *it)
{
    tc_low_move_to(l, it->location);
    const tc_low_value result = compute(l, it);
    if (it->result && result.type)
        tc_low_define(l, it->result, result);
}

static void write_block(tc_lowering *l, block *it)
{
    tc_low_function *function = &l->function;
    if (function->last_jump.text_length && function->last_jump.label == it->label)
        tc_text_truncate(&l->code, function->last_jump.text_length);
    function->last_jump = (tc_low_jump){0};
    function->block = it->ir;
    it->is_written = true;
    tc_text_printf(&l->code, ".L%u:\n", (unsigned)it->label);
    for (size_t i = 0; i < it->ir->n_instructions; i++)
        write_instruction(l, &it->ir->instructions[i]);
}

static void write_blocks(tc_lowering *l)
{
    const tc_ir_function *ir = &l->function.ir;
    block *blocks = TC_IR_NEW(l->job, block, ir->n_blocks);
    for (size_t i = 0; i < ir->n_blocks; i++) {
        blocks[i] = (block){&ir->blocks[i], l->n_labels++, .is_reached = i == 0};
        *tc_ir_place(l->job, &l->function.names, tc_map_text(&blocks_scope, ir->blocks[i].name)) =
            &blocks[i];
    }
    for (bool has_written = true; has_written;) {
        has_written = false;
        for (block *it = blocks; it < blocks + ir->n_blocks; it++) {
            if (it->is_reached && !it->is_written) {
                write_block(l, it);
                has_written = true;
            }
        }
    }
}

void tc_low_write_function(tc_lowering *l, tc_low_symbol *symbol)
{
    l->function = (tc_low_function){
        symbol, tc_ir_read_function(l->modules[l->unit], symbol->global), .n_slots = TC_FIRST_SLOT};
    l->compute = compute;
    l->is_in_library = true;
    tc_low_move_to(l, l->function.ir.location);
    if (l->function.ir.is_variadic)
        TC_LOW_REFUSE(l, "this function takes a variable number of arguments, and of those only "
                         "printf can run here");
    tc_text_printf(&l->code, "%s:\n", symbol->label);
    tc_low_find_variables(l);
    tc_action *enter = tc_low_enter(l);
    write_blocks(l);
    enter->number = l->function.n_slots;
    enter->size_bytes = symbol->frame_bytes;
    symbol->frame_bytes += l->function.n_argument_bytes;
}

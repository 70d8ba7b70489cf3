/* Reads a function's parameters, blocks and instructions. An instruction that it does not know gets
 * no operands, so that whoever meets it can refuse it at its source line. */
#include "engine/ir/scanner.h"

#include <stdlib.h>

typedef struct {
    tc_ir_scanner *s;
    tc_ir_instruction *made;
} reader;

static const tc_ir_type *add(reader r, tc_ir_value operand)
{
    *TC_IR_APPEND(r.s->module->job, r.made->operands, r.made->n_operands) = operand;
    return operand.type;
}

/* After the last operand, a comma leads to the alignment or to metadata. */
static bool has_more(tc_ir_scanner *s)
{
    return tc_ir_accept(s, ",") && tc_ir_peek(s) != '!' && !tc_ir_is_among(s, " align ");
}

static void read_list(reader r)
{
    do
        add(r, tc_ir_read_typed(r.s));
    while (has_more(r.s));
    r.made->type = r.made->operands[0].type;
}

static void read_select(reader r)
{
    read_list(r);
    r.made->type = r.made->operands[r.made->n_operands - 1].type;
}

static void read_pair(reader r)
{
    r.made->type = add(r, tc_ir_read_typed(r.s));
    tc_ir_expect(r.s, ",");
    add(r, tc_ir_read_value(r.s, r.made->type));
}

static void read_comparison(reader r)
{
    tc_ir_job *job = r.s->module->job;
    tc_ir_read_attributes(r.s, &(tc_ir_value){0});
    r.made->predicate = tc_ir_read_word(r.s, NULL);
    read_pair(r);
    const tc_ir_type *compared = r.made->type, *truth = tc_ir_number_type(job, TC_IR_INTEGER, 1);
    r.made->type = compared->kind == TC_IR_VECTOR
                       ? tc_ir_sequence_type(job, TC_IR_VECTOR, compared->count, truth)
                       : truth;
}

static void read_cast(reader r)
{
    add(r, tc_ir_read_typed(r.s));
    tc_ir_expect(r.s, "to");
    r.made->type = tc_ir_read_type(r.s);
}

static void read_type_then_list(reader r)
{
    tc_ir_read_attributes(r.s, &(tc_ir_value){0});
    const tc_ir_type *type = tc_ir_read_type(r.s);
    if (has_more(r.s))
        read_list(r);
    r.made->type = type;
}

static void read_with_indices(reader r)
{
    const tc_ir_type *index = tc_ir_number_type(r.s->module->job, TC_IR_INTEGER, 32);
    r.made->type = add(r, tc_ir_read_typed(r.s));
    while (has_more(r.s))
        add(r, tc_ir_starts_type(r.s) ? tc_ir_read_typed(r.s) : tc_ir_read_value(r.s, index));
}

static void read_phi(reader r)
{
    tc_ir_read_attributes(r.s, &(tc_ir_value){0});
    r.made->type = tc_ir_read_type(r.s);
    do {
        tc_ir_expect(r.s, "[");
        add(r, tc_ir_read_value(r.s, r.made->type));
        tc_ir_expect(r.s, ",");
        add(r, tc_ir_read_value(r.s, r.made->type));
        tc_ir_expect(r.s, "]");
    } while (has_more(r.s));
}

static void read_switch(reader r)
{
    read_list(r);
    tc_ir_expect(r.s, "[");
    for (r.s->at += strspn(r.s->at, " \n"); !tc_ir_accept(r.s, "]");
         r.s->at += strspn(r.s->at, " \n"))
        read_list(r);
}

static void read_return(reader r)
{
    if (!tc_ir_is_among(r.s, " void ") || tc_ir_find_on_line(r.s, "*"))
        read_list(r);
}

static void read_call(reader r)
{
    tc_ir_scanner *s = r.s;
    tc_ir_read_attributes(s, &(tc_ir_value){0});
    const tc_ir_type *type = tc_ir_read_type(s);
    r.made->type = type->kind == TC_IR_FUNCTION ? type->element : type;
    if (tc_ir_accept(s, "asm")) {
        tc_ir_read_attributes(s, &(tc_ir_value){0});
        r.made->opcode = "asm";
        r.made->assembly = tc_ir_read_word(s, NULL);
        tc_ir_expect(s, ",");
        r.made->constraints = tc_ir_read_word(s, NULL);
    } else {
        r.made->callee = tc_ir_read_value(s, tc_ir_number_type(s->module->job, TC_IR_INTEGER, 32));
    }
    tc_ir_expect(s, "(");
    for (; !tc_ir_accept(s, ")") && !tc_ir_is_among(s, " metadata "); tc_ir_accept(s, ","))
        add(r, tc_ir_read_typed(s));
}

static const struct {
    const char *opcodes;
    void (*read)(reader r);
    size_t least_operands;
} grammar[] = {
    {" load getelementptr ", read_type_then_list, 1},
    {" alloca ", read_type_then_list, 0},
    {" br fneg freeze ", read_list, 1},
    {" store extractelement ", read_list, 2},
    {" insertelement shufflevector ", read_list, 3},
    {" select ", read_select, 3},
    {" call ", read_call, 0},
    {" add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem ",
     read_pair, 2},
    {" icmp fcmp ", read_comparison, 2},
    {" bitcast ptrtoint inttoptr trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ",
     read_cast, 1},
    {" extractvalue insertvalue ", read_with_indices, 2},
    {" phi ", read_phi, 2},
    {" switch ", read_switch, 2},
    {" ret ", read_return, 0},
};

static void read_instruction(reader r)
{
    tc_ir_scanner *s = r.s;
    if (tc_ir_accept(s, "%")) {
        r.made->result = tc_ir_read_word(s, NULL);
        tc_ir_expect(s, "=");
    }
    if (tc_ir_is_among(s, " tail musttail notail "))
        tc_ir_read_word(s, NULL);
    size_t row = 0;
    while (row < TC_COUNT(grammar) && !tc_ir_is_among(s, grammar[row].opcodes))
        row++;
    r.made->opcode = tc_ir_read_word(s, NULL);
    if (tc_ir_is_among(s, " atomic ")) {
        r.made->opcode = "atomic";
    } else if (row < TC_COUNT(grammar)) {
        grammar[row].read(r);
        if (r.made->n_operands < grammar[row].least_operands)
            tc_ir_refuse(s);
    }
    const char *align = tc_ir_find_on_line(s, "align ");
    r.made->align = align ? (uint32_t)strtoul(align, NULL, 10) : 1;
    r.made->location = tc_ir_find_on_line(s, "!dbg !");
}

static void read_signature(tc_ir_scanner *s, tc_ir_function *function)
{
    tc_ir_read_attributes(s, &function->result);
    function->result.type = tc_ir_read_type(s);
    tc_ir_expect(s, "@");
    tc_ir_read_word(s, NULL);
    tc_ir_expect(s, "(");
    for (; !tc_ir_accept(s, ")"); tc_ir_accept(s, ","))
        if (!(function->is_variadic = tc_ir_accept(s, "...")))
            *TC_IR_APPEND(s->module->job, function->parameters, function->n_parameters) =
                tc_ir_read_typed(s);
    function->location = tc_ir_find_on_line(s, "!dbg !");
}

tc_ir_function tc_ir_read_function(tc_ir_module *module, const tc_ir_global *global)
{
    tc_ir_scanner s = {module, global->text};
    tc_ir_function function = {0};
    read_signature(&s, &function);
    tc_ir_block *block = NULL;
    while ((s.at = strchrnul(s.at, '\n') + 1) < global->end) {
        const bool is_label = *s.at != ' ';
        /* Only a line of an instruction has just two blanks before it. */
        if (strchr("\n;#", tc_ir_peek(&s)) || (!is_label && s.at[-3] != '\n'))
            continue;
        if (is_label || !block) {
            block = TC_IR_APPEND(module->job, function.blocks, function.n_blocks);
            *block = (tc_ir_block){.name = is_label ? tc_ir_read_word(&s, NULL) : ""};
        }
        if (is_label)
            continue;
        tc_ir_instruction *made =
            TC_IR_APPEND(module->job, block->instructions, block->n_instructions);
        *made = (tc_ir_instruction){0};
        read_instruction((reader){&s, made});
    }
    if (!function.n_blocks)
        tc_ir_refuse(&(tc_ir_scanner){module, global->text});
    return function;
}

/* Records what a file says about its symbols and its code. */
#include "engine/isa/assembler/declarations.h"

#include "engine/isa/assembler/arguments.h"
#include "engine/isa/assembler/expression.h"
#include "engine/isa/assembler/symbols.h"

bool tc_asm_read_assignment(tc_assembler *as, tc_asm_word name, bool may_replace)
{
    if (tc_asm_word_is(name, "."))
        return tc_asm_fail(as, as->name, "'.' cannot be set; skip bytes with '.space'");
    tc_asm_value value;
    tc_asm_expression *later;
    if (!tc_asm_read_value(as, &value, &later))
        return false;
    tc_asm_symbol *symbol = tc_asm_define_variable(as, name, may_replace);
    if (!symbol)
        return false;
    symbol->value = value;
    symbol->expression = later;
    return true;
}

static bool read_set(tc_assembler *as, int may_replace)
{
    tc_asm_word name;
    return tc_asm_read_name(as, "a symbol", &name) &&
           (tc_asm_accept(as, ",") || tc_asm_expected(as, "a comma and a value")) &&
           tc_asm_read_assignment(as, name, may_replace);
}

static bool read_binding(tc_assembler *as, int binding)
{
    do {
        tc_asm_word name;
        tc_asm_symbol *symbol;
        /* People write ".global NAME, @function", as they would with `.type`. */
        if (tc_asm_accept(as, "@function"))
            continue;
        if (!tc_asm_read_name(as, "a symbol", &name) || !(symbol = tc_asm_symbol_mention(as, name)))
            return false;
        if (binding != TC_ASM_GLOBAL || symbol->binding == TC_ASM_LOCAL)
            symbol->binding = (tc_asm_binding)binding;
    } while (tc_asm_accept(as, ","));
    return true;
}

static bool read_context(tc_assembler *as, int is_supervisor)
{
    as->is_supervisor = is_supervisor;
    as->is_for_both = false;
    return true;
}

static bool read_both(tc_assembler *as, int variant)
{
    (void)variant;
    as->is_supervisor = false;
    as->is_for_both = true;
    return true;
}

static bool read_allowance(tc_assembler *as, int is_for_repeat)
{
    *(is_for_repeat ? &as->allowed.invalid_repeat : &as->allowed.optimizations) = true;
    return true;
}

static bool refuse_allowance(tc_assembler *as, int variant)
{
    (void)variant;
    return tc_asm_fail(as, as->name,
                       "'%.*s' is not supported, because the manual does not say what invalid "
                       "code does; remove it",
                       TC_ASM_SHOW(tc_asm_name_at(as->name)));
}

static bool read_error(tc_assembler *as, int variant)
{
    (void)variant;
    tc_asm_word message = tc_asm_word_of("the source asks for an error here");
    return (!tc_asm_peek(as) || tc_asm_read_string(as, &message)) &&
           tc_asm_fail(as, as->name, "%s", message.start);
}

/* The size is read as an argument of a macro, and then as an expression in the statement's stead.
 */
static bool read_stack_size(tc_assembler *as, int includes_callees)
{
    tc_asm_stack_size size = {.includes_callees = includes_callees,
                              .place = tc_asm_place(as, as->name)};
    tc_asm_word bytes, where;
    if (!tc_asm_read_argument(as, &bytes) ||
        (tc_asm_accept(as, ","), !tc_asm_read_argument(as, &where)))
        return false;
    if (!bytes.length || !where.length)
        return tc_asm_expected(as, "a size in bytes, and then a symbol or a section");
    if (!tc_asm_expect_end(as))
        return false;
    const tc_asm_statement *whole = as->statement;
    const tc_asm_statement part = {bytes.start, {bytes.start, 0}, size.place.at};
    as->statement = &part;
    as->name = as->next = bytes.start;
    const bool is_read =
        tc_asm_read_value(as, &size.bytes, &size.expression) && tc_asm_expect_end(as);
    as->statement = whole;
    if (!is_read)
        return false;

    struct tc_object *object = as->object;
    size.where = tc_arena_string(as->arena, where.start, where.length);
    object->stack_sizes =
        tc_arena_grow(as->arena, object->stack_sizes, object->n_stack_sizes, sizeof size);
    if (as->arena->failed)
        return tc_fail_memory(as->err);
    object->stack_sizes[object->n_stack_sizes++] = size;
    return true;
}

/* For what only debuggers and other linkers read. */
static bool ignore(tc_assembler *as, int variant)
{
    (void)variant;
    tc_asm_read_rest(as);
    return true;
}

const tc_asm_directive tc_asm_declaration_directives[] = {
    {".set", read_set, true},
    {".equ", read_set, true},
    {".equiv", read_set, false},
    {".global", read_binding, TC_ASM_GLOBAL},
    {".globl", read_binding, TC_ASM_GLOBAL},
    {".weak", read_binding, TC_ASM_WEAK},
    {".local", read_binding, TC_ASM_LOCAL},
    {".worker", read_context, false},
    {".supervisor", read_context, true},
    {".any_context", read_both, 0},
    {".allow_invalid_repeat", read_allowance, true},
    {".allow_optimizations", read_allowance, false},
    {".allow_invalid_operands", refuse_allowance, 0},
    {".allow_invalid_execution_mode", refuse_allowance, 0},
    {".warn_on_invalid_bundles", refuse_allowance, 0},
    {".error_on_invalid_operands", ignore, 0},
    {".error_on_invalid_execution_mode", ignore, 0},
    {".error_on_invalid_bundles", ignore, 0},
    {".error", read_error, 0},
    {".err", read_error, 0},
    {"def_stack_usage", read_stack_size, true},
    {"def_stack_size_own", read_stack_size, false},
    {".type", ignore, 0},
    {".size", ignore, 0},
    {".extern", ignore, 0},
    {".hidden", ignore, 0},
    {".protected", ignore, 0},
    {".warning", ignore, 0},
    {".file", ignore, 0},
    {".loc", ignore, 0},
    {".ident", ignore, 0},
    {".addrsig", ignore, 0},
    {".addrsig_sym", ignore, 0},
    {".cfi_sections", ignore, 0},
    {".cfi_startproc", ignore, 0},
    {".cfi_endproc", ignore, 0},
    {".cfi_def_cfa", ignore, 0},
    {".cfi_def_cfa_offset", ignore, 0},
    {".cfi_def_cfa_register", ignore, 0},
    {".cfi_offset", ignore, 0},
    {".cfi_adjust_cfa_offset", ignore, 0},
    {".cfi_restore", ignore, 0},
    {0},
};

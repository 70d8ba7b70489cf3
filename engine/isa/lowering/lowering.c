/* Lowers all that the kernel can reach, adds the code at which contexts start, and links it. */
#include "engine/isa/lowering/lowering.h"

#include "engine/isa/assembler/object.h"
#include "engine/isa/core/stacks.h"
#include "engine/isa/lowering/data.h"
#include "engine/isa/lowering/emit.h"
#include "engine/isa/lowering/failures.h"
#include "engine/isa/lowering/function.h"
#include "engine/isa/lowering/places.h"
#include "engine/isa/lowering/statement.h"
#include "engine/isa/lowering/symbols.h"

/* So that an access just past one static variable does not land in the next. */
enum { VARIABLE_GAP_BYTES = 32 };

/* What follows has no line of the user's, and no slots. */
static void leave_source(tc_lowering *l)
{
    l->at = TC_NOWHERE;
    l->is_in_library = false;
    l->unit = 0;
}

static bool is_made(const tc_lowering *l, size_t entry)
{
    return l->is_entry_wanted[entry] &&
           !tc_low_is_in_assembly(l, l->request->entries[entry].symbol);
}

static const char *want_entry(tc_lowering *l, size_t entry)
{
    leave_source(l);
    l->at = l->request->named_at;
    return tc_low_label_of(l, l->request->entries[entry].function);
}

static void lower_wanted(tc_lowering *l)
{
    do {
        while (l->n_lowered < l->n_symbols) {
            tc_low_symbol *symbol = l->symbols[l->n_lowered++];
            l->unit = symbol->unit;
            l->at = l->request->named_at;
            if (symbol->global->is_function)
                tc_low_write_function(l, symbol);
            else
                tc_low_write_variable(l, symbol);
        }
        for (size_t i = 0; i < l->request->n_entries; i++)
            if (is_made(l, i))
                want_entry(l, i);
        tc_low_want_initialisers(l);
    } while (l->n_lowered < l->n_symbols);
}

/* The supervisor's caller has left the state's address in $m0 and the way back in $lr. */
static void write_entry(tc_lowering *l, size_t index)
{
    const tc_lowering_entry *entry = &l->request->entries[index];
    const char *function = want_entry(l, index);
    leave_source(l);
    tc_text_printf(&l->code, "%s\n.globl %s\n%s:\n",
                   entry->is_supervisor ? ".supervisor" : ".worker", entry->symbol, entry->symbol);
    if (entry->is_supervisor) {
        TC_LOW_EMIT_PLAIN(l, "setzi $m1, 0; setzi $m2, 1; bri %s", function);
        return;
    }
    tc_action *start = tc_low_start(l, TC_DO_START);
    start->number = index > 0;
    tc_low_emit(l, start, "nop");
    TC_LOW_EMIT_PLAIN(
        l, "mov $sp, $mworker_base; mov $m0, $mvertex_base; call $lr, %s; exitz $mzero", function);
}

static void write_ending(tc_lowering *l)
{
    leave_source(l);
    for (size_t i = 0; i < l->n_stubs; i++) {
        tc_text_printf(&l->code, "%s:\n", l->stubs[i]);
        tc_low_fail(l, tc_low_find_failure(l->stubs[i]), NULL);
    }
    tc_low_write_start_up(l);
    for (size_t i = 0; i < l->request->n_entries; i++)
        if (is_made(l, i))
            write_entry(l, i);
    for (size_t i = 0; i < l->n_symbols; i++)
        if (!l->symbols[i]->global->is_internal && l->symbols[i]->label[0] != '.')
            tc_text_printf(&l->code, ".globl %s\n", l->symbols[i]->label);
    tc_text_puts(&l->code, tc_text_string(&l->data));
}

static void write_text(tc_lowering *l)
{
    const tc_lowering_request *request = l->request;
    /* The card's compiler lets its assembler mend the alignment of a `rpt`. */
    tc_text_puts(&l->code, ".allow_optimizations\n");
    for (l->unit = 0; l->unit < request->n_units; l->unit++)
        tc_low_paste_file_scope(l);
    tc_text_puts(&l->code, ".text\n.align 8\n.any_context\n");
    leave_source(l);
    tc_low_want_named_in(l, TC_IR_PRINTF(l->job, ".extern %s", request->imports));
    l->is_entry_wanted[0] = true;
    lower_wanted(l);
    write_ending(l);
    if (l->code.failed || l->data.failed)
        tc_ir_need(l->job, NULL);
}

/* Any context may come to run the compiled functions, and then assembly, whose own declarations say
 * nothing of frames as large as ours. */
static void size_stacks(tc_lowering *l, tc_linked *linked)
{
    tc_code_symbol *symbols = TC_IR_NEW(l->keeper, tc_code_symbol, linked->n_symbols);
    const uint32_t compiled_bytes = tc_low_measure_stack(l);
    uint32_t assembly_bytes =
        l->request->n_objects || l->n_statements ? TC_UNDECLARED_STACK_BYTES : 0;
    for (size_t i = 0; i < linked->n_symbols; i++)
        if (linked->symbols[i].stack_bytes != TC_STACK_UNDECLARED)
            assembly_bytes = TC_MAX(assembly_bytes, linked->symbols[i].stack_bytes);
    for (size_t i = 0; i < linked->n_symbols; i++) {
        tc_code_symbol *it = &symbols[i];
        *it = linked->symbols[i];
        const bool is_declared = it->stack_bytes != TC_STACK_UNDECLARED;
        it->stack_bytes = (is_declared ? it->stack_bytes : assembly_bytes) + compiled_bytes;
        if (tc_low_is(it->name, TC_LOW_START_UP))
            linked->start_up = it;
    }
    linked->entry = symbols + (linked->entry - linked->symbols);
    linked->symbols = symbols;
}

static bool has_compiled_code(const tc_linked *linked)
{
    for (uint32_t i = 0; i < linked->n_instructions; i++)
        if (linked->instructions[i].action)
            return true;
    return false;
}

static void link_text(tc_lowering *l)
{
    const tc_lowering_request *request = l->request;
    tc_arena *lasting = l->keeper->arena;
    const tc_object **objects = TC_IR_NEW(l->job, const tc_object *, request->n_objects + 1);
    for (size_t i = 0; i < request->n_objects; i++)
        objects[i + 1] = request->objects[i];
    const tc_object *compiled = tc_assemble(l->code.bytes, l->code.length, TC_LOW_COMPILED_FILE,
                                            request->device, lasting, l->job->err);
    if (!compiled)
        tc_low_pass_on_error(l);
    tc_object spaced = *compiled;
    spaced.data_gap_bytes = VARIABLE_GAP_BYTES;
    objects[0] = &spaced;
    const tc_linked *linked = tc_link(objects, request->n_objects + 1, request->entries->symbol,
                                      request->named_at, lasting, l->job->err);
    if (!linked)
        tc_low_pass_on_error(l);
    tc_linked *completed = TC_IR_NEW(l->keeper, tc_linked, 1);
    *completed = *linked;
    tc_low_attach(l, completed);
    completed->is_compiled = has_compiled_code(completed);
    if (completed->is_compiled)
        size_stacks(l, completed);
    l->result->linked = completed;
}

static void lower(void *context)
{
    tc_lowering *l = context;
    const tc_lowering_request *request = l->request;
    l->keeper->way_out = l->job->way_out;
    l->modules = TC_IR_NEW(l->job, tc_ir_module *, request->n_units);
    for (size_t i = 0; i < request->n_units; i++)
        l->modules[i] = tc_ir_module_index(l->job, request->units[i].path, request->units[i].ir);
    l->is_entry_wanted = TC_IR_NEW(l->job, bool, request->n_entries);
    tc_low_symbols_start(l);
    write_text(l);
    link_text(l);
}

bool tc_lower(const tc_lowering_request *request, tc_arena *scratch, tc_arena *lasting,
              tc_lowered *lowered, tc_error *err)
{
    tc_ir_job job = {.arena = scratch, .err = err}, keeper = {.arena = lasting, .err = err};
    tc_lowering l = {&job, &keeper, request, .result = lowered};
    *lowered = (tc_lowered){0};
    const bool ok = tc_ir_attempt(&job, lower, &l);
    tc_text_free(&l.code);
    tc_text_free(&l.data);
    return ok;
}

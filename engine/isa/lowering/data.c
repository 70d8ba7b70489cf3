/* Each variable gets a section of its own, so that the checker can name it. */
#include "engine/isa/lowering/data.h"

#include "engine/isa/lowering/emit.h"
#include "engine/isa/lowering/symbols.h"

#include <inttypes.h>

/* clang's name for the function that computes one variable's first value. */
#define INITIALISER "__cxx_global_var_init"

static void write_zeros(tc_lowering *l, uint32_t size_bytes)
{
    if (size_bytes)
        tc_text_printf(&l->data, ".space %" PRIu32 "\n", size_bytes);
}

static void write_value(tc_lowering *l, const tc_ir_value *value)
{
    const tc_ir_type *type = value->type;
    uint32_t done = 0;
    if (value->kind == TC_IR_EXPRESSION)
        tc_ir_give_up(l->job, TC_IN_FILE(l->request->units[l->unit].path),
                      "a static variable starts with a value that is computed from an address, "
                      "other than by adding to it; compute that value in a function");
    if (value->name) {
        const char *label = tc_low_address_of(l, value->name);
        tc_text_printf(&l->data, ".word %s + %" PRId32 "\n", label, (int32_t)value->bits);
        done = 4;
    }
    for (; value->kind == TC_IR_NUMBER && !value->name && done < TC_MIN(type->size_bytes, 8);
         done++)
        tc_text_printf(&l->data, "%s%u%s", done ? "" : ".byte ", (uint8_t)(value->bits >> 8 * done),
                       done + 1 < TC_MIN(type->size_bytes, 8) ? ", " : "\n");
    for (uint32_t i = 0; value->kind == TC_IR_ITEMS && i < type->count; i++) {
        write_zeros(l, tc_ir_item_offset(type, i) - done);
        write_value(l, &value->items[i]);
        done = tc_ir_item_offset(type, i) + tc_ir_item_type(type, i)->size_bytes;
    }
    write_zeros(l, type->size_bytes - done);
}

void tc_low_write_variable(tc_lowering *l, const tc_low_symbol *symbol)
{
    enum { LEAST_ALIGN = 8 };
    const tc_ir_variable variable = tc_ir_read_variable(l->modules[l->unit], symbol->global);
    if (variable.value.type->size_bytes > TC_ADDRESS_END)
        tc_ir_give_up(l->job, TC_IN_FILE(l->request->units[l->unit].path),
                      "the variable '%s' is larger than a tile's memory", symbol->global->name);
    tc_text_printf(&l->data, ".section %s%s%s\n.align %" PRIu32 "\n%s:\n",
                   variable.is_constant ? ".rodata" : ".data", symbol->label[0] == '.' ? "" : ".",
                   symbol->label, TC_MAX(variable.align, LEAST_ALIGN), symbol->label);
    write_value(l, &variable.value);
}

static bool sets_wanted_variable(tc_lowering *l, const tc_ir_global *initialiser)
{
    const char *body = strchrnul(initialiser->text, '\n');
    for (const char *at = body; (at = memchr(at, '@', (size_t)(initialiser->end - at)));) {
        const size_t length = strcspn(++at, " ,()\n");
        const char *name = TC_IR_PRINTF(l->job, "%.*s", (int)length, at);
        const tc_ir_global *named = tc_ir_module_find(l->modules[l->unit], name);
        if (named && !named->is_function && tc_low_is_wanted(l, name) &&
            !tc_ir_read_variable(l->modules[l->unit], named).is_constant)
            return true;
    }
    return false;
}

/* The table has a priority, a function and more for each. clang's own functions there only call
 * initialisers. */
static bool is_constructor(tc_lowering *l, const char *name)
{
    const tc_ir_global *table = tc_ir_module_find(l->modules[l->unit], "llvm.global_ctors");
    if (!table || tc_low_starts(name, "_GLOBAL__") || tc_low_starts(name, INITIALISER))
        return false;
    const char *entry = TC_IR_PRINTF(l->job, " @%s,", name);
    return memmem(table->text, (size_t)(table->end - table->text), entry, strlen(entry)) != NULL;
}

static void visit_initialisers(tc_lowering *l, void (*visit)(tc_lowering *l, tc_low_symbol *symbol))
{
    for (l->unit = 0; l->unit < l->request->n_units; l->unit++) {
        const tc_ir_module *module = l->modules[l->unit];
        for (size_t i = 0; i < module->n_globals; i++) {
            const tc_ir_global *it = module->globals[i];
            if (it->is_function &&
                (tc_low_starts(it->name, INITIALISER) ? sets_wanted_variable(l, it)
                                                      : is_constructor(l, it->name)))
                visit(l, tc_low_want(l, it->name));
        }
    }
    l->unit = 0;
}

static void note_initialiser(tc_lowering *l, tc_low_symbol *symbol)
{
    l->has_start_up |= symbol != NULL;
}

void tc_low_want_initialisers(tc_lowering *l)
{
    visit_initialisers(l, note_initialiser);
}

static void call_initialiser(tc_lowering *l, tc_low_symbol *symbol)
{
    if (symbol)
        TC_LOW_EMIT_PLAIN(l, "call $lr, %s", symbol->label);
}

/* Static variables last from one vertex on a tile to the next, so it runs once a tile. */
void tc_low_write_start_up(tc_lowering *l)
{
    if (!l->has_start_up)
        return;
    tc_text_puts(&l->data, ".section .data.has_started\n.align 4\n.Lhas_started: .word 0\n");
    tc_text_puts(&l->code, TC_LOW_START_UP ":\n");
    TC_LOW_EMIT_PLAIN(l, "setzi $m0, .Lhas_started; ld32 $m1, $m0, 0; brnz $m1, .Lstarted; "
                         "st32 $m0, $m0, 0; mov $sp, $mworker_base");
    visit_initialisers(l, call_initialiser);
    TC_LOW_EMIT_PLAIN(l, ".Lstarted: exitz $mzero");
}

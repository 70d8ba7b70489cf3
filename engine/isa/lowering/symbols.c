/* Resolves names as a linker would, and gives each symbol a label that the assembler can read. */
#include "engine/isa/lowering/symbols.h"

#include "engine/isa/assembler/object.h"
#include "engine/isa/assembler/text.h"
#include "engine/isa/lowering/emit.h"
#include "engine/isa/lowering/failures.h"

enum { RECURSION_BYTES = 4096 };

static const char in_assembly = 0, labels = 0, wanted = 0, stubs = 0;

static void mark(tc_lowering *l, const char *scope, const char *name)
{
    *tc_ir_place(l->job, &l->names, tc_map_text(scope, name)) = l;
}

static bool is_marked(const tc_lowering *l, const char *scope, const char *name)
{
    return tc_map_get(&l->names, tc_map_text(scope, name)) != NULL;
}

static void mark_file_scope_labels(tc_lowering *l, const char *text)
{
    for (const char *at = text; *at;) {
        const tc_asm_word word = tc_asm_name_at(at);
        at = word.length ? at + word.length : at + 1;
        if (word.length && *tc_asm_skip_blanks(at) == ':')
            mark(l, &in_assembly, TC_IR_PRINTF(l->job, "%.*s", (int)word.length, word.start));
    }
}

void tc_low_symbols_start(tc_lowering *l)
{
    const tc_lowering_request *request = l->request;
    for (size_t i = 0; i < request->n_objects; i++) {
        for (size_t k = 0; k < request->objects[i]->n_symbols; k++) {
            const tc_asm_symbol *it = request->objects[i]->symbols[k];
            /* The linker takes a local label for the entry, too. */
            if (it->kind != TC_ASM_UNDEFINED &&
                (it->binding != TC_ASM_LOCAL || tc_low_is(it->name, request->entries->symbol)))
                mark(l, &in_assembly, it->name);
        }
    }
    /* The code at which the kernel starts may have the name of its function. */
    mark(l, &labels, request->entries->symbol);
    for (size_t i = 0; i < request->n_units; i++)
        mark_file_scope_labels(l, l->modules[i]->assembly);
}

bool tc_low_is_in_assembly(const tc_lowering *l, const char *name)
{
    return is_marked(l, &in_assembly, name);
}

/* Of several weak definitions every unit gets the first, so that a variable exists once. */
static tc_low_symbol find_definition(const tc_lowering *l, const char *name)
{
    const tc_ir_global *own = tc_ir_module_find(l->modules[l->unit], name);
    if (own && own->is_internal)
        return (tc_low_symbol){.unit = l->unit, .global = own};
    tc_low_symbol found = {0};
    for (size_t unit = 0; unit < l->request->n_units && !tc_low_is_in_assembly(l, name); unit++) {
        const tc_ir_global *global = tc_ir_module_find(l->modules[unit], name);
        if (global && !global->is_internal &&
            (!found.global || (found.global->is_weak && !global->is_weak)))
            found = (tc_low_symbol){.unit = unit, .global = global};
    }
    return found;
}

static tc_map_key key_of(const tc_low_symbol *symbol)
{
    return (tc_map_key){&wanted, &symbol->global, sizeof(const tc_ir_global *)};
}

/* Assembly may name a symbol, so it keeps its name where it can. */
static const char *choose_label(tc_lowering *l, const tc_low_symbol *symbol)
{
    const char *name = symbol->global->name;
    bool is_free = tc_asm_name_at(name).length == strlen(name) &&
                   !strchr(".$0123456789", name[0]) && !is_marked(l, &labels, name) &&
                   !tc_low_is_in_assembly(l, name);
    for (size_t unit = 0; symbol->global->is_internal && unit < l->request->n_units; unit++)
        is_free &= unit == symbol->unit || !tc_ir_module_find(l->modules[unit], name);
    if (!is_free)
        return TC_IR_PRINTF(l->job, ".L%u", (unsigned)l->n_labels++);
    mark(l, &labels, name);
    return name;
}

tc_low_symbol *tc_low_want(tc_lowering *l, const char *name)
{
    const tc_low_symbol found = find_definition(l, name);
    if (!found.global)
        return NULL;
    void **known = tc_ir_place(l->job, &l->names, key_of(&found));
    if (!*known) {
        tc_low_symbol *made = *known = TC_IR_NEW(l->job, tc_low_symbol, 1);
        *made = found;
        made->label = choose_label(l, made);
        *TC_IR_APPEND(l->job, l->symbols, l->n_symbols) = made;
    }
    return *known;
}

bool tc_low_is_wanted(const tc_lowering *l, const char *name)
{
    const tc_low_symbol found = find_definition(l, name);
    return found.global && tc_map_get(&l->names, key_of(&found));
}

void tc_low_want_named_in(tc_lowering *l, const char *text)
{
    for (const char *at = text; *at;) {
        const tc_asm_word word = tc_asm_name_at(at);
        /* A statement's first word is an instruction or a label, though a function may share it. */
        const char *before = at;
        while (before > text && tc_asm_is_blank(before[-1]))
            before--;
        const bool is_operand = before > text && !strchr("\n;{:", before[-1]);
        at = word.length ? at + word.length : tc_asm_skip_item(at);
        if (!word.length || !is_operand)
            continue;
        const char *name = TC_IR_PRINTF(l->job, "%.*s", (int)word.length, word.start);
        tc_low_symbol *symbol = tc_low_want(l, name);
        if (symbol) {
            symbol->is_named_by_assembly = true;
            l->has_indirect_calls |= symbol->global->is_function;
        }
        for (size_t i = 1; i < l->request->n_entries; i++)
            l->is_entry_wanted[i] |= tc_low_is(name, l->request->entries[i].symbol);
    }
}

const char *tc_low_label_of(tc_lowering *l, const char *name)
{
    const tc_low_symbol *symbol = tc_low_want(l, name);
    if (symbol || tc_low_is_in_assembly(l, name))
        return symbol ? symbol->label : name;
    l->result->undefined = tc_low_keep(l, name);
    TC_LOW_REFUSE(l, "nothing defines '%s'", name);
}

const char *tc_low_address_of(tc_lowering *l, const char *name)
{
    /* A table of virtual functions names some that are never called. */
    if (tc_low_want(l, name) || tc_low_is_in_assembly(l, name) || !tc_low_find_failure(name))
        return tc_low_label_of(l, name);
    if (!is_marked(l, &stubs, name))
        *TC_IR_APPEND(l->job, l->stubs, l->n_stubs) = name;
    mark(l, &stubs, name);
    return name;
}

static uint32_t measure(tc_low_symbol *symbol, bool *recurses)
{
    *recurses |= symbol->is_being_measured;
    if (symbol->is_measured || symbol->is_being_measured)
        return symbol->stack_bytes;
    symbol->is_being_measured = true;
    uint32_t deepest = 0;
    for (size_t i = 0; i < symbol->n_callees; i++) {
        const uint32_t bytes = measure(symbol->callees[i], recurses);
        deepest = TC_MAX(deepest, bytes);
    }
    symbol->is_being_measured = false;
    symbol->is_measured = true;
    return symbol->stack_bytes = TC_MIN(symbol->frame_bytes + deepest, TC_ADDRESS_END);
}

uint32_t tc_low_measure_stack(tc_lowering *l)
{
    bool recurses = false;
    uint32_t deepest = 0;
    for (size_t i = 0; i < l->n_symbols; i++) {
        const uint32_t bytes = measure(l->symbols[i], &recurses);
        deepest = TC_MAX(deepest, bytes);
    }
    return deepest * (l->has_indirect_calls ? 2 : 1) + (recurses ? RECURSION_BYTES : 0);
}

/* Defines and finds labels and variables. A numeric label is a new symbol at each definition. */
#include "engine/isa/assembler/symbols.h"

typedef struct {
    tc_asm_symbol *last, *next; /* either may be NULL */
} numeric_label;

static tc_asm_symbol *new_symbol(tc_assembler *as, tc_asm_word name)
{
    tc_asm_symbol *symbol = TC_NEW(as->arena, tc_asm_symbol, 1);
    if (symbol && (symbol->name = tc_arena_string(as->arena, name.start, name.length)))
        return symbol;
    tc_fail_memory(as->err);
    return NULL;
}

static tc_asm_symbol *add_symbol(tc_assembler *as, tc_asm_word name)
{
    struct tc_object *object = as->object;
    tc_asm_symbol *symbol = new_symbol(as, name);
    object->symbols =
        tc_arena_grow(as->arena, object->symbols, object->n_symbols, sizeof *object->symbols);
    if (!symbol || !object->symbols ||
        !tc_asm_names_put(&as->symbols, name, symbol, &as->scratch)) {
        tc_fail_memory(as->err);
        return NULL;
    }
    return object->symbols[object->n_symbols++] = symbol;
}

tc_asm_symbol *tc_asm_symbol_mention(tc_assembler *as, tc_asm_word name)
{
    tc_asm_symbol *symbol = tc_asm_names_get(&as->symbols, name);
    return symbol ? symbol : add_symbol(as, name);
}

static tc_asm_symbol *place_here(const tc_assembler *as, tc_asm_symbol *symbol)
{
    if (symbol) {
        symbol->kind = TC_ASM_LABEL;
        symbol->section = as->section;
        symbol->offset = as->section->size_bytes;
        symbol->place = tc_asm_place(as, as->name);
    }
    return symbol;
}

tc_asm_symbol *tc_asm_symbol_here(tc_assembler *as)
{
    return place_here(as, new_symbol(as, tc_asm_word_of(".")));
}

static numeric_label *find_numeric(tc_assembler *as, tc_asm_word digits)
{
    numeric_label *label = tc_asm_names_get(&as->numeric_labels, digits);
    if (label || ((label = TC_NEW(&as->scratch, numeric_label, 1)) &&
                  tc_asm_names_put(&as->numeric_labels, digits, label, &as->scratch)))
        return label;
    tc_fail_memory(as->err);
    return NULL;
}

static tc_asm_symbol *next_numeric(tc_assembler *as, numeric_label *label, tc_asm_word digits)
{
    if (!label->next && (label->next = new_symbol(as, digits)))
        label->next->is_numeric = true;
    return label->next;
}

tc_asm_symbol *tc_asm_symbol_numeric(tc_assembler *as, tc_asm_word word)
{
    const tc_asm_word digits = {word.start, word.length - 1};
    numeric_label *label = find_numeric(as, digits);
    if (!label)
        return NULL;
    if (word.start[digits.length] == 'f')
        return next_numeric(as, label, digits);
    if (!label->last)
        tc_asm_complain(as->err, tc_asm_place(as, word.start),
                        "no label '%.*s:' stands before this; '%.*sf' would mean the next one",
                        TC_ASM_SHOW(digits), TC_ASM_SHOW(digits));
    return label->last;
}

static tc_asm_symbol *refuse_second_definition(tc_assembler *as, const tc_asm_symbol *symbol)
{
    const tc_loc first = symbol->place.at;
    tc_asm_complain(as->err, tc_asm_place(as, as->name),
                    "'%.200s' is already defined, at %s:%u; %s", symbol->name, first.file,
                    first.line,
                    symbol->place.macro && symbol->kind == TC_ASM_LABEL
                        ? "in a macro, end a label with \\@ or use a numeric label"
                        : "give this one another name");
    return NULL;
}

tc_asm_symbol *tc_asm_define_label(tc_assembler *as, tc_asm_word name)
{
    if (tc_asm_is_digit(*name.start)) {
        numeric_label *label = find_numeric(as, name);
        if (!label || !next_numeric(as, label, name))
            return NULL;
        *label = (numeric_label){.last = label->next};
        return place_here(as, label->last);
    }
    tc_asm_symbol *symbol = tc_asm_symbol_mention(as, name);
    if (symbol && symbol->kind != TC_ASM_UNDEFINED)
        return refuse_second_definition(as, symbol);
    return place_here(as, symbol);
}

tc_asm_symbol *tc_asm_define_variable(tc_assembler *as, tc_asm_word name, bool may_replace)
{
    tc_asm_symbol *symbol = tc_asm_symbol_mention(as, name);
    if (symbol && symbol->kind != TC_ASM_UNDEFINED) {
        if (symbol->kind == TC_ASM_LABEL || !may_replace)
            return refuse_second_definition(as, symbol);
        tc_asm_symbol *old = symbol;
        if ((symbol = add_symbol(as, name)))
            symbol->binding = old->binding;
        old->binding = TC_ASM_LOCAL;
    }
    if (symbol) {
        symbol->kind = TC_ASM_VARIABLE;
        symbol->place = tc_asm_place(as, as->name);
    }
    return symbol;
}

/* Reads symbols from objects, from preprocessed text and from IR. */
#include "engine/compile/ipu_entries.h"

#include "engine/compile/poplar_symbol.h"
#include "engine/compile/request.h"
#include "engine/isa/assembler/object.h"

#define COMPUTE "::compute("

bool tc_ipu_entries_define(const tc_object *const *objects, size_t n_objects, const char *name)
{
    for (size_t i = 0; i < n_objects; i++)
        for (size_t k = 0; k < objects[i]->n_symbols; k++)
            if (objects[i]->symbols[k]->kind != TC_ASM_UNDEFINED &&
                strcmp(objects[i]->symbols[k]->name, name) == 0)
                return true;
    return false;
}

const char *tc_ipu_entries_list_imports(const tc_object *const *objects, size_t n_objects,
                                        tc_arena *arena)
{
    tc_text list = {0};
    tc_text_puts(&list, "");
    for (size_t i = 0; i < n_objects; i++)
        for (size_t k = 0; k < objects[i]->n_symbols; k++)
            if (objects[i]->symbols[k]->kind == TC_ASM_UNDEFINED)
                tc_text_printf(&list, "%s ", objects[i]->symbols[k]->name);
    return tc_text_take(&list, arena);
}

const char *tc_ipu_entries_list_named(const tc_recipe *recipe, const char *imports, tc_arena *arena)
{
    if (!imports)
        return NULL;
    tc_text list = {0};
    tc_text_puts(&list, imports);
    for (size_t i = 0; i < recipe->n_units; i++)
        for (const char *at = recipe->units[i].preprocessed; (at = strstr(at, TC_RUN_CODELET));
             at++)
            tc_text_printf(&list, "%.*s ", (int)strspn(at, TC_IDENTIFIER_CHARACTERS), at);
    return tc_text_take(&list, arena);
}

bool tc_ipu_entries_name_vertices(const char *list)
{
    return strstr(list, TC_RUN_CODELET) != NULL;
}

/* The symbols of each compute() and compute(unsigned) that the IR defines. */
static void list_computes(const char *ir, tc_words *symbols, tc_arena *arena)
{
    for (const char *line = ir; (line = strstr(line, "\ndefine ")); line++) {
        const char *name = strchrnul(line, '@');
        const size_t length = *name ? strspn(++name, TC_IDENTIFIER_CHARACTERS) : 0;
        const size_t ending = strlen("7computeEv");
        if (length > ending && (strncmp(name + length - ending, "7computeEv", ending) == 0 ||
                                strncmp(name + length - ending, "7computeEj", ending) == 0))
            tc_words_add(symbols, arena, tc_arena_string(arena, name, length));
    }
}

bool tc_ipu_entries_list(tc_lowering_entry kernels, bool with_vertices, const tc_recipe *recipe,
                         tc_lowering_request *request, tc_arena *arena, tc_error *err)
{
    tc_words command = {0};
    tc_words_add(&command, arena, "c++filt");
    for (size_t i = 0; with_vertices && i < request->n_units; i++)
        list_computes(request->units[i].ir, &command, arena);
    tc_lowering_entry *entries = TC_NEW(arena, tc_lowering_entry, command.n_items);
    if (arena->failed)
        return tc_fail_memory(err);
    const char *names = "";
    if (command.n_items > 1 &&
        !tc_recipe_run_tool(recipe, command, "read", recipe->units->path, &names, arena, err))
        return false;
    size_t count = 0;
    entries[count++] = kernels;
    for (size_t i = 1; i < command.n_items && *names; i++) {
        const size_t length = strcspn(names, "\n");
        const char *end = memmem(names, length, COMPUTE, strlen(COMPUTE));
        const char *name = end ? tc_arena_string(arena, names, (size_t)(end - names)) : NULL;
        const char *symbol = name ? tc_poplar_symbol_of(name, (tc_words){0}, arena) : NULL;
        if (symbol && strcmp(symbol, kernels.symbol) != 0)
            entries[count++] = (tc_lowering_entry){symbol, command.items[i], false};
        names += length + (names[length] != '\0');
    }
    request->entries = entries;
    request->n_entries = count;
    return !arena->failed || tc_fail_memory(err);
}

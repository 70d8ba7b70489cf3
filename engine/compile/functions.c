/* Finds a function's entries in debug data, and follows its calls. A function has an entry for its
 * source, and may have others for its prototype and its copies of code, which `origin` joins. */
#include "engine/compile/functions.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static const tc_debug_entry *find_code(const tc_library *library, const tc_debug_data *data,
                                       tc_function function)
{
    struct link_map *map;
    if (!function || dlinfo(library->handle, RTLD_DI_LINKMAP, &map) != 0)
        return NULL;
    for (const tc_debug_entry *it = data->entries; it < data->entries + data->n_entries; it++)
        if (it->kind == TC_DEBUG_FUNCTION && it->address == (uintptr_t)function - map->l_addr)
            return it;
    return NULL;
}

static const tc_debug_entry *definition_of(const tc_debug_entry *function)
{
    while (function && function->origin && !function->origin->is_declaration)
        function = function->origin;
    return function;
}

const tc_debug_entry *tc_functions_find(const tc_library *library, const tc_debug_data *data,
                                        tc_function function)
{
    return definition_of(find_code(library, data, function));
}

const tc_debug_entry *tc_functions_parameter(const tc_debug_entry *function, size_t index)
{
    for (const tc_debug_entry *it = function->child; it; it = it->sibling)
        if (it->kind == TC_DEBUG_PARAMETER && index-- == 0)
            return it;
    return NULL;
}

const tc_debug_entry *tc_functions_state(const tc_debug_entry *function)
{
    const tc_debug_entry *first = tc_functions_parameter(function, 0);
    const tc_debug_entry *pointer = first ? tc_debug_plain(first->type) : NULL;
    const tc_debug_entry *state =
        pointer && pointer->kind == TC_DEBUG_POINTER ? tc_debug_plain(pointer->type) : NULL;
    return state && state->kind == TC_DEBUG_STRUCT ? state : NULL;
}

/* An entry leaves out what its origin already says. */
static tc_callee identify(const tc_debug_entry *function)
{
    tc_callee found = {0};
    for (const tc_debug_entry *it = function; it; it = it->origin) {
        found.name = found.name ? found.name : it->name;
        found.symbol = found.symbol ? found.symbol : it->symbol;
        found.file = found.file ? found.file : it->file;
        found.line = found.line ? found.line : it->line;
    }
    found.name = found.name ? found.name : "";
    found.symbol = found.symbol ? found.symbol : found.name;
    found.file = found.file ? found.file : "";
    return found;
}

typedef struct {
    const tc_debug_data *data;
    tc_code_links links;
    tc_arena *arena;
    bool *is_reached; /* by entry */
    size_t n_reached, n_copies;
    const tc_debug_entry **reached; /* definitions */
    const tc_debug_entry **copies;  /* the entries that have code */
} walk;

static void reach(walk *w, const tc_debug_entry *function)
{
    function = definition_of(function);
    if (!function || w->is_reached[function - w->data->entries])
        return;
    w->is_reached[function - w->data->entries] = true;
    if (!function->is_declaration) {
        w->reached[w->n_reached++] = function;
        return;
    }
    /* A call into another file gives only a prototype. */
    const char *symbol = identify(function).symbol;
    for (size_t i = 0; i < w->n_copies; i++)
        if (strcmp(identify(w->copies[i]).symbol, symbol) == 0)
            reach(w, w->copies[i]);
}

static void follow_calls(walk *w, const tc_debug_entry *scope)
{
    for (const tc_debug_entry *it = scope->child; it; it = it->sibling) {
        if (it->kind == TC_DEBUG_CALL)
            reach(w, it->origin);
        if (it->kind == TC_DEBUG_CALL || it->kind == TC_DEBUG_OTHER)
            follow_calls(w, it);
    }
}

static void follow_links(walk *w, uint64_t address)
{
    for (size_t i = 0; i < w->links.n_items; i++)
        for (size_t j = 0; w->links.items[i].from == address && j < w->n_copies; j++)
            if (w->copies[j]->address == w->links.items[i].to)
                reach(w, w->copies[j]);
}

static void walk_from(walk *w, const tc_debug_entry *first)
{
    for (size_t i = 0; i < w->data->n_entries; i++)
        if (w->data->entries[i].kind == TC_DEBUG_FUNCTION && w->data->entries[i].address)
            w->copies[w->n_copies++] = &w->data->entries[i];
    reach(w, first);
    for (size_t i = 0; i < w->n_reached; i++) {
        for (size_t j = 0; j < w->n_copies; j++) {
            if (definition_of(w->copies[j]) != w->reached[i])
                continue;
            follow_calls(w, w->copies[j]);
            follow_links(w, w->copies[j]->address);
        }
    }
}

static bool takes_state(const tc_debug_entry *function, const tc_debug_entry *state)
{
    const tc_debug_entry *own = tc_functions_state(function);
    return own && state &&
           (own == state || (own->name && state->name && strcmp(own->name, state->name) == 0));
}

static bool takes_arrays(const tc_debug_entry *function)
{
    size_t n_pointers = 0, n_counts = 0;
    for (const tc_debug_entry *it = function->child; it; it = it->sibling) {
        const tc_debug_entry *type = tc_debug_plain(it->type);
        if (it->kind == TC_DEBUG_PARAMETER && type) {
            n_pointers += type->kind == TC_DEBUG_POINTER;
            n_counts += tc_debug_is_integer(type->kind);
        }
    }
    return n_pointers >= 2 && n_counts >= 1;
}

static bool does_the_work(const tc_debug_entry *function, const tc_debug_entry *state)
{
    const bool returns = function->type || (function->origin && function->origin->type);
    return !returns && (takes_state(function, state) || takes_arrays(function));
}

static tc_callee keep(const walk *w, const tc_debug_entry *function)
{
    const tc_callee found = identify(function);
    char *real = realpath(found.file, NULL);
    const tc_callee kept = {tc_arena_printf(w->arena, "%s", found.name),
                            tc_arena_printf(w->arena, "%s", found.symbol),
                            tc_arena_printf(w->arena, "%s", real ? real : found.file), found.line,
                            does_the_work(function, tc_functions_state(w->reached[0]))};
    free(real);
    return kept;
}

tc_callees tc_functions_callees(const tc_library *library, const tc_debug_data *data,
                                tc_code_links links, tc_function function, tc_arena *arena)
{
    tc_arena scratch = {0};
    walk w = {.data = data,
              .links = links,
              .arena = arena,
              .is_reached = TC_NEW(&scratch, bool, data->n_entries),
              .reached = TC_NEW(&scratch, const tc_debug_entry *, data->n_entries),
              .copies = TC_NEW(&scratch, const tc_debug_entry *, data->n_entries)};
    if (w.is_reached && w.reached && w.copies)
        walk_from(&w, find_code(library, data, function));
    tc_callees callees = {.items = TC_NEW(arena, tc_callee, w.n_reached)};
    for (; callees.items && callees.n_items < w.n_reached; callees.n_items++)
        callees.items[callees.n_items] = keep(&w, w.reached[callees.n_items]);
    arena->failed |= scratch.failed;
    tc_arena_free(&scratch);
    return callees;
}

bool tc_callees_have(tc_callees callees, const tc_callee *wanted)
{
    for (const tc_callee *it = callees.items; it < callees.items + callees.n_items; it++)
        if (it->line == wanted->line && strcmp(it->symbol, wanted->symbol) == 0 &&
            strcmp(it->file, wanted->file) == 0)
            return true;
    return false;
}

/* The functions of a library, as its debug data has them: their parameters, and whom they call. */
#ifndef TC_COMPILE_FUNCTIONS_H
#define TC_COMPILE_FUNCTIONS_H

#include "engine/compile/code_links.h"
#include "engine/compile/library.h"
#include "engine/host/debug_data.h"

/* The entry that declares a function's parameters; NULL if the debug data has none. */
const tc_debug_entry *tc_functions_find(const tc_library *library, const tc_debug_data *data,
                                        tc_function function);
/* NULL if it has fewer. */
const tc_debug_entry *tc_functions_parameter(const tc_debug_entry *function, size_t index);
/* The struct that its first parameter points to, which may be incomplete; else NULL. */
const tc_debug_entry *tc_functions_state(const tc_debug_entry *function);

/* A function as any library that was compiled from its source has it. */
typedef struct {
    const char *name, *symbol, *file;
    uint32_t line;
    /* It returns nothing, and takes either the struct that its first caller does, or two pointers
     * and a count. */
    bool does_the_work;
} tc_callee;

typedef struct {
    size_t n_items;
    tc_callee *items;
} tc_callees;

/* The function itself, and then all that it calls or takes the address of, directly or not. Those
 * that only a table names are missed. They live in the arena, where failure shows. */
tc_callees tc_functions_callees(const tc_library *library, const tc_debug_data *data,
                                tc_code_links links, tc_function function, tc_arena *arena);
bool tc_callees_have(tc_callees callees, const tc_callee *wanted);

#endif

/* A golden file is named after its suite alone, so two specs whose suites have one name share it.
 * Loaded together they are refused; this finds such a namesake when `regen` is given only one. */
#ifndef TC_REGEN_NAMESAKES_H
#define TC_REGEN_NAMESAKES_H

#include "engine/spec/specs.h"

typedef struct tc_namesake {
    const char *path;
    tc_specs *specs;
    struct tc_namesake *next;
} tc_namesake;

/* Set the first three, and zero the rest. */
typedef struct {
    const tc_specs *own;
    tc_codelets codelets;
    const char *golden_dir;

    bool has_searched;
    tc_namesake *first;
    tc_arena arena;
} tc_namesakes;

/* The specs other than `own` that may use one of its golden files. The first call searches the
 * working folder and the folders of its own specs; a spec that does not load is passed over. */
bool tc_namesakes_find(tc_namesakes *namesakes, const tc_namesake **first, tc_error *err);
void tc_namesakes_free(tc_namesakes *namesakes);

#endif

/* What a set of cases has in common, read from the axes in their ids. */
#ifndef TC_REPORT_TRAITS_H
#define TC_REPORT_TRAITS_H

#include "engine/support/arena.h"
#include "engine/support/text.h"

enum { TC_TRAIT_VALUES = 3, TC_TRAITS_MAX = 16 };

typedef struct {
    const char *axis;
    uint64_t n_cases;
    size_t n_values; /* TC_TRAIT_VALUES + 1: more than are kept */
    const char *values[TC_TRAIT_VALUES];
    bool is_numeric;
    int64_t least, most;
    uint32_t residues; /* a bit for each remainder by 24, which 2, 4, 6 and 8 divide */
} tc_trait;

/* A zeroed set is empty. */
typedef struct {
    uint64_t n_cases;
    size_t n_items;
    tc_trait items[TC_TRAITS_MAX];
} tc_traits;

/* The length of "suite/test" at the start of an id. */
size_t tc_id_test_length(const char *id);

/* Failure shows in the arena. */
void tc_traits_add(tc_traits *traits, const char *id, tc_arena *arena);
/* Appends what is true of all `own` but not of all `peers`, as in "to=half and size odd". */
void tc_traits_describe(const tc_traits *own, const tc_traits *peers, tc_text *out);

#endif

/* A dial is a number of a variant's test that can be changed without compiling anything, and
 * without making the test's own expectations wrong. */
#ifndef TC_SEARCH_DIALS_H
#define TC_SEARCH_DIALS_H

#include "tools/search/variant.h"

enum { TC_DIALS_MAX = 64, TC_DIAL_NODES_MAX = 16 };

typedef struct {
    size_t n_nodes; /* several if a size is written out more than once */
    const tc_node *nodes[TC_DIAL_NODES_MAX];
    size_t place;        /* in its list, or in RxC */
    const char *rest;    /* for RxC, the text of the other number; else NULL */
    double value, least; /* the smallest magnitude that it may be given */
    bool is_real;
    bool may_go;      /* it is one of several rows */
    bool may_be_tied; /* to another number, so that a change could be a fault of its own */
    double low, high; /* the span of its axis; they are equal if it has none */
} tc_dial;

typedef struct {
    size_t n_items;
    tc_dial items[TC_DIALS_MAX];
} tc_dials;

/* Working out spans takes time in proportion to the axes' lengths. */
void tc_dials_find(const tc_variant *variant, bool wants_spans, tc_dials *dials);
/* The variant keeps its inputs, which may no longer fit. Failure shows in the arena. */
tc_variant tc_dial_set(tc_variant variant, const tc_dial *dial, double value, tc_arena *arena);
tc_variant tc_dial_remove(tc_variant variant, const tc_dial *dial, tc_arena *arena);

/* Whether the test's `expect` gives values, which hold only for its own data. */
bool tc_variant_expects_values(const tc_variant *variant);

#endif

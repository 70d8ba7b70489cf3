/* The value of a spec's parameter, once it has been parsed. */
#ifndef TC_SUPPORT_VALUE_H
#define TC_SUPPORT_VALUE_H

#include "engine/support/node.h"

typedef struct {
    bool is_set;      /* by the user or by the fallback */
    bool is_explicit; /* by the user */
    bool is_default;  /* equal to the fallback, however it was set */
    bool is_word;     /* an INT that is one of `words`; number is its index */
    bool is_grid;
    tc_loc at;        /* where it was written, or else where its test was */
    const char *text; /* the canonical spelling, lists joined by '+'; NULL if unset */
    int64_t number;
    double real;
    size_t n_list;
    const int64_t *list;
    const tc_node *node;
} tc_value;

#endif

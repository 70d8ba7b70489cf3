/* Puts a change between two runs into words. */
#ifndef TC_WORDING_CHANGE_H
#define TC_WORDING_CHANGE_H

#include "engine/diff/change.h"

typedef struct {
    const char *message; /* complete by itself */
    const char *a, *b;   /* what each run has there; NULL: nothing to show */
} tc_change_words;

/* `change` is one of `changes`. The words last as long as its records and its arena, in which
 * failure shows. */
tc_change_words tc_change_in_words(const tc_changes *changes, const tc_change *change);

#endif

/* Makes a "did you mean" hint for a misspelt name. Start, offer every valid name, then take the
 * hint. */
#ifndef TC_SUPPORT_SUGGEST_H
#define TC_SUPPORT_SUGGEST_H

#include "engine/support/common.h"

enum { TC_SUGGEST_NEAREST = 3 };

typedef struct {
    const char *name;
    size_t unlikeness;
} tc_suggest_candidate;

typedef struct {
    const char *typed, *best;
    size_t best_distance;
    size_t n_nearest;
    tc_suggest_candidate nearest[TC_SUGGEST_NEAREST]; /* the most alike first */
    char names[400], hint[440];
} tc_suggest;

void tc_suggest_start(tc_suggest *suggest, const char *typed);
void tc_suggest_offer(tc_suggest *suggest, const char *name); /* `name` must outlive the hint */
bool tc_suggest_is_close(const tc_suggest *suggest);          /* so that the hint is the one name */
/* "did you mean 'half'?" if a name is close. Else "expected one of: a, b, c" if the names are few
 * or nothing was typed, and otherwise "the nearest names are 'a', 'b' and 'c'". */
const char *tc_suggest_hint(tc_suggest *suggest);

#endif

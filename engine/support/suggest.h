/* Makes a "did you mean" hint for a misspelt name. Start, offer every valid name, then take the
 * hint. */
#ifndef TC_SUPPORT_SUGGEST_H
#define TC_SUPPORT_SUGGEST_H

#include "engine/support/common.h"

typedef struct {
    const char *typed, *best;
    size_t best_distance;
    char names[400], hint[440];
} tc_suggest;

void tc_suggest_start(tc_suggest *suggest, const char *typed);
void tc_suggest_offer(tc_suggest *suggest, const char *name); /* `name` must outlive the hint */
/* "did you mean 'half'?" if a name is close, else "expected one of: a, b, c". */
const char *tc_suggest_hint(tc_suggest *suggest);

#endif

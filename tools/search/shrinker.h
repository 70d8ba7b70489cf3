/* What the steps of shrinking share: the smallest failing variant so far, and a way to offer a
 * smaller one. */
#ifndef TC_SEARCH_SHRINKER_H
#define TC_SEARCH_SHRINKER_H

#include "engine/support/deadline.h"
#include "tools/search/trier.h"

typedef struct {
    tc_trier *trier;
    const tc_finding *wanted;
    uint32_t first_kinds; /* of the findings that it began with */
    tc_deadline deadline;
    tc_error *err;
    bool has_failed; /* with `err` */

    tc_variant best;
    tc_finding finding; /* the best's */
    tc_arena arena;     /* holds those two, and is replaced with them */
    tc_arena scratch;   /* for a candidate; each offer resets it */
} tc_shrinker;

bool tc_shrinker_may_go_on(const tc_shrinker *s);
/* Whether the candidate fails as wanted. Unless `allows_new_kinds`, it may have no kind of finding
 * that the first lacked. */
bool tc_shrinker_test(tc_shrinker *s, const tc_variant *candidate, bool allows_new_kinds);
/* The same, and makes it the best if it does. */
bool tc_shrinker_offer(tc_shrinker *s, const tc_variant *candidate, bool allows_new_kinds);

#endif

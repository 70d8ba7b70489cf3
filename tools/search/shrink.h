/* Cuts a failing variant down, for as long as it has the same finding at the same line. */
#ifndef TC_SEARCH_SHRINK_H
#define TC_SEARCH_SHRINK_H

#include "engine/support/deadline.h"
#include "tools/search/trier.h"

/* The finding that a failure is known by: the first that has a source line, or else the first.
 * Notes and the golden file's findings never are. NULL if there is none. */
const tc_finding *tc_leading_finding(const tc_finding *findings, size_t n_findings);

typedef struct {
    tc_variant variant; /* all in its test, whose node is NULL if the failure did not show again */
    tc_finding finding;
    uint64_t n_tries;
    bool was_cut_short; /* so a smaller one may exist */
} tc_shrunk;

/* The result lives in the arena. After an error it is the smallest so far, if there is one. */
bool tc_shrink(tc_trier *trier, const tc_variant *start, const tc_finding *wanted,
               tc_deadline deadline, tc_arena *arena, tc_shrunk *shrunk, tc_error *err);

#endif

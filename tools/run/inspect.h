/* Prints what `try` has to say about each case, beyond the summary. */
#ifndef TC_RUN_INSPECT_H
#define TC_RUN_INSPECT_H

#include "engine/support/error.h"

typedef struct {
    bool prints_buffers, prints_cycles, prints_memory;
    const char *other_run;    /* the same cases on another device, or NULL */
    const char *estimate_run; /* the same cases with the built-in kernels in C, or NULL */
    double threshold_percent;
    bool limits_estimates; /* the threshold applies to the gaps from the estimates too */
} tc_inspection;

/* Prints the cases in their specs' order, and then the table of estimates. `differs` says whether
 * one fails in another run, or its cycles there differ by more than the threshold. Having none to
 * compare is an error. */
bool tc_inspect(const char *folder, const tc_inspection *inspection, bool *differs, tc_error *err);

#endif

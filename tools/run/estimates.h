/* The table of `try --compare-estimate`: each case's simulated cycles beside its estimate. */
#ifndef TC_RUN_ESTIMATES_H
#define TC_RUN_ESTIMATES_H

#include "engine/trace/record.h"

typedef struct tc_estimate tc_estimate;

typedef struct {
    tc_arena arena; /* the caller frees it */
    size_t n_rows;
    tc_estimate *rows;
} tc_estimates;

/* Both records have cycles. Running out of memory shows in the arena. */
void tc_estimates_add(tc_estimates *table, const tc_record *simulated, const tc_record *estimated);
/* Prints the rows with the worst ratios last, and returns how many are over the threshold. */
size_t tc_estimates_print(tc_estimates *table, double threshold_percent);

#endif

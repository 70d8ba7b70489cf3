/* Orders the cases of a run that may be cut short, so that its time goes where an earlier run left
 * the most doubt. */
#ifndef TC_BATCH_ORDER_H
#define TC_BATCH_ORDER_H

#include "engine/batch/ordinals.h"
#include "engine/spec/specs.h"

/* Puts first the cases that failed in the run in `folder`, then those that it did not reach, and
 * then the rest. `cases` must be sorted, and is not afterwards. */
bool tc_order_after_run(tc_ordinals *cases, const tc_specs *specs, const char *folder,
                        tc_error *err);

#endif

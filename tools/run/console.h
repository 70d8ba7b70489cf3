/* Calls the engine's batches and merges, and prints on standard error what they have to say. */
#ifndef TC_RUN_CONSOLE_H
#define TC_RUN_CONSOLE_H

#include "engine/batch/batch.h"
#include "engine/batch/merge.h"

/* tc_batch_load, tc_batch_select or tc_batch_run. */
typedef tc_batch_status tc_batch_call(const tc_batch_options *options,
                                      const tc_batch_listener *listener, tc_batch_result *result);

/* These return an exit status that does not depend on verdicts. Free the result whatever it is. */
int tc_console_batch(tc_batch_call *call, const tc_batch_options *options, tc_batch_result *result);
int tc_console_merge(const tc_merge_options *options, bool *is_written);

#endif

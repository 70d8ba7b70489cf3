/* Joins the shards of one batch into an ordinary run. */
#ifndef TC_BATCH_MERGE_H
#define TC_BATCH_MERGE_H

#include "engine/batch/listener.h"

typedef struct {
    const char *command;       /* what the run records as its command line */
    const char *const *shards; /* their folders */
    size_t n_shards;
    const char *out;
} tc_merge_options;

/* Tells the listener of every problem. A repeated or foreign shard writes nothing. A missing or
 * unfinished one leaves an unfinished run, which can be merged again or resumed. `is_written` says
 * whether `out` has a run to report on. */
tc_batch_status tc_merge(const tc_merge_options *options, const tc_batch_listener *listener,
                         bool *is_written);

#endif

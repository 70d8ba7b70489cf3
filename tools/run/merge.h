/* Joins the shards of one batch into an ordinary run. */
#ifndef TC_RUN_MERGE_H
#define TC_RUN_MERGE_H

#include "tools/cli/command.h"

/* Prints every problem and returns an exit status that does not depend on verdicts. A repeated or
 * foreign shard writes nothing. A missing or unfinished one leaves an unfinished run, which can be
 * merged again or resumed. `is_written` says whether `out` has a run to report on. */
int tc_merge(const tc_args *args, const char *out, bool *is_written);

#endif

/* Puts into words when a run was made, and why it holds fewer cases than it should. */
#ifndef TC_WORDING_RUN_STATE_H
#define TC_WORDING_RUN_STATE_H

#include "engine/support/text.h"
#include "engine/trace/run.h"

/* Appends a sentence without its full stop, or nothing if the run is finished. */
void tc_unfinished_text(tc_text *out, const tc_run *run);
/* Appends the time at which it started, its command if that is wanted, and its commit, as in
 * "2026-03-01T22:00:00Z, at commit 5f2c19d0a7be". */
void tc_start_text(tc_text *out, const tc_run *run, bool with_command);

#endif

/* Puts into words why a run holds fewer cases than it should. */
#ifndef TC_WORDING_RUN_STATE_H
#define TC_WORDING_RUN_STATE_H

#include "engine/support/text.h"
#include "engine/trace/run.h"

/* Appends a sentence without its full stop, or nothing if the run is finished. */
void tc_unfinished_text(tc_text *out, const tc_run *run);

#endif

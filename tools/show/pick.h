/* Finds the one case of a run that a user means. */
#ifndef TC_SHOW_PICK_H
#define TC_SHOW_PICK_H

#include "engine/trace/run.h"

/* `text` is an id, or a pattern that matches one case; NULL if the run has only one. No match, and
 * several, are errors. The record lives in the arena. */
bool tc_pick_case(tc_run *run, const char *text, tc_arena *arena, tc_record *record, tc_error *err);

#endif

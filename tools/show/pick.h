/* Finds the cases of a run that a user means. */
#ifndef TC_SHOW_PICK_H
#define TC_SHOW_PICK_H

#include "engine/support/pattern.h"
#include "engine/trace/run.h"
#include "tools/cli/command.h"

/* `text` is an id, or a pattern that matches one case; NULL if the run has only one. No match, and
 * several, are errors. The record lives in the arena. */
bool tc_pick_case(tc_run *run, const char *text, tc_arena *arena, tc_record *record, tc_error *err);
/* The -k options, of which those that are ids of this run are exact. */
bool tc_pick_patterns(const tc_args *args, tc_run *run, const tc_pattern **patterns,
                      size_t *n_patterns, tc_error *err);

#endif

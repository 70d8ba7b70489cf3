/* Turns parsed arguments back into a shell command: one to record in a run, or one to run later. */
#ifndef TC_RUN_COMMAND_LINE_H
#define TC_RUN_COMMAND_LINE_H

#include "engine/support/text.h"
#include "tools/cli/command.h"

/* The whole line, with a relative path for each absolute one. NULL: the arena has failed. */
const char *tc_recorded_command(const tc_args *args);

/* A run folder's own path, if `path` is a link that a later run may move. NULL gives NULL. */
const char *tc_run_path(const char *path, tc_arena *arena);
/* The same, but from a run that failed to start it goes back to the last that did. */
const char *tc_started_run_path(const char *path, tc_arena *arena);

/* These append words to a shell command that will be run later, so links to runs are resolved. */
void tc_put_operands(tc_text *command, const tc_args *args);
void tc_put_option(tc_text *command, tc_parsed_option option, tc_arena *arena);
/* Those of the command line's options that are in a table. */
void tc_put_options(tc_text *command, const tc_args *args, const tc_option *options);

#endif

/* `--resume` goes on with a run, and `--failed-in` repeats a part of one. Each takes from that run
 * the options that the command line leaves out, since the defaults would do something else. */
#ifndef TC_RUN_INHERIT_H
#define TC_RUN_INHERIT_H

#include "engine/batch/options.h"
#include "tools/cli/command.h"

/* The arguments as if those options had been typed first. Standard error says which they are.
 * Failure shows in the arguments' arena. */
tc_args tc_inherit_options(const tc_args *args, tc_purpose purpose);

/* The manifest's lines for the options that a resumed run inherits and a batch does not know.
 * `baseline` is the run that --baseline led to, or NULL. */
tc_manifest tc_inherit_record(const tc_args *args, const char *baseline);

#endif

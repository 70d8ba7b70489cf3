/* Runs the batch that a command line asks for. `run`, `try` and `regen` are built on it. */
#ifndef TC_RUN_EXECUTE_H
#define TC_RUN_EXECUTE_H

#include "tools/run/conclude.h"
#include "tools/run/request.h"

/* Prints errors and progress, and nothing on standard output. Returns TC_EXIT_OK if the run is
 * finished, whatever its verdicts; TC_EXIT_UNFINISHED, having printed how to go on; or
 * TC_EXIT_USAGE. A run that fails to start still takes its links. Free the execution in every case.
 */
int tc_execute(const tc_args *args, tc_purpose purpose, tc_execution *execution);

/* Its two halves, for a command that changes the execution's options in between. */
bool tc_execute_parse(const tc_args *args, tc_purpose purpose, tc_execution *execution,
                      tc_error *err);
int tc_execute_batch(const tc_args *args, tc_execution *execution);

#endif

/* Runs another program, never through a shell. */
#ifndef TC_SUPPORT_PROCESS_H
#define TC_SUPPORT_PROCESS_H

#include "engine/support/error.h"
#include "engine/support/text.h"

/* Runs argv (NULL-terminated, found on PATH) with no standard input, and waits. Its standard
 * output and error are appended to `output`. `status` is its exit status, or 128 + a signal.
 * Fails only if the program could not be run. */
bool tc_process_run(const char *const argv[], tc_text *output, int *status, tc_error *err);

#endif

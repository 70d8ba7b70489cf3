/* Runs another program, never through a shell. */
#ifndef TC_SUPPORT_PROCESS_H
#define TC_SUPPORT_PROCESS_H

#include "engine/support/error.h"
#include "engine/support/text.h"

#include <sys/types.h>

/* Runs argv (NULL-terminated, found on PATH) with no standard input, and waits. Its standard
 * output and error are appended to `output`. `status` is its exit status, or 128 + a signal.
 * Fails only if the program could not be run. It is ended if a stop is asked for (stop.h). */
bool tc_process_run(const char *const argv[], tc_text *output, int *status, tc_error *err);

/* The same in two halves, so that several programs can run at once. Each that has started must be
 * finished. */
typedef struct {
    const char *name;
    pid_t id;
    int output_fd;
} tc_process;
bool tc_process_start(const char *const argv[], tc_process *process, tc_error *err);
bool tc_process_finish(tc_process process, tc_text *output, int *status, tc_error *err);

#endif

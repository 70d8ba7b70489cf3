/* Shows a run's progress as a bar on a terminal, or as a line now and then in a log. */
#ifndef TC_RUN_PROGRESS_H
#define TC_RUN_PROGRESS_H

#include "engine/support/common.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    bool is_terminal, has_colour, is_drawn;
    uint64_t n_earlier, n_cases; /* a resumed run's stored cases, and all */
    double due_seconds;
} tc_progress;

void tc_progress_start(tc_progress *progress, FILE *out, uint64_t n_earlier, uint64_t n_cases);
/* The counts leave out a resumed run's stored cases. */
void tc_progress_update(tc_progress *progress, uint64_t n_judged, uint64_t n_failed,
                        double seconds);
void tc_progress_end(tc_progress *progress); /* wipes the bar */

#endif

/* A run that fails to start must not leave its links on an older run, which would pass for it. They
 * lead instead to a stand-in: an unfinished run of no cases, whose manifest says what went wrong.
 */
#ifndef TC_BATCH_FALSE_START_H
#define TC_BATCH_FALSE_START_H

#include "engine/trace/manifest.h"

typedef struct {
    const char *traces_dir;
    const char *command;
    const tc_error *cause;
} tc_false_start;

/* Moves the link `latest`, or that of a label. One that leads to no run is left alone. */
bool tc_false_start_record(const tc_false_start *start, const char *link_name, tc_error *err);

/* If `folder` is a stand-in, the last run that did start under its link; otherwise NULL. */
const char *tc_false_start_earlier_run(const char *folder, tc_arena *arena);

#endif

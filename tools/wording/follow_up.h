/* The commands that take a case further, for the terminal and for the page. */
#ifndef TC_WORDING_FOLLOW_UP_H
#define TC_WORDING_FOLLOW_UP_H

#include "engine/trace/run.h"
#include "tools/wording/rerun.h"

typedef enum {
    TC_FOLLOW_RERUN,
    TC_FOLLOW_VALUES,
    TC_FOLLOW_TRACE,
    TC_FOLLOW_SHRINK,
    TC_FOLLOW_ACCEPT,
    TC_FOLLOW_UP_COUNT,
} tc_follow_up;
extern const char *const tc_follow_up_names[TC_FOLLOW_UP_COUNT];

/* Where the files come from that give the run's results again. */
typedef enum { TC_RERUN_FROM_FILES, TC_RERUN_FROM_COMMIT, TC_RERUN_FROM_NOWHERE } tc_rerun_from;

typedef struct {
    const char *program; /* tilecheck's name in commands */
    const tc_run *run;
    const tc_record *record;
    tc_rerun_from rerun_from;
} tc_followed_case;

/* Appends the command, and returns true, if it is of use for this case. */
bool tc_follow_up_command(tc_text *out, const tc_followed_case *c, tc_follow_up which);

#endif

/* Calls a kernel so that control always comes back: after its return, a wild access, a failed
 * assertion, a crash or SIGALRM. */
#ifndef TC_HOST_LAUNCH_H
#define TC_HOST_LAUNCH_H

#include "engine/check/checker.h"
#include "engine/host/kernel.h"

/* Installs the signal handlers, once a process. Outside a kernel they leave crashes to the handlers
 * that were there before, and SIGALRM only sets tc_alarm_has_rung. */
void tc_launch_prepare(void);

/* Makes this the code that runs, and numbers its sites. False: out of memory. */
bool tc_launch_enter(const tc_host_code *code, tc_checker *checker);

typedef enum {
    TC_LAUNCH_RETURNED = 1,
    TC_LAUNCH_STOPPED,
    TC_LAUNCH_SIGNALLED, /* the process may now be unsound */
} tc_launch_end;

/* Runs the worker that running.h describes. Unless it returned, there is a finding, or in a replay
 * the report says why. */
tc_launch_end tc_launch_worker(void);

__attribute__((noreturn)) void tc_launch_stop(void);
__attribute__((noreturn)) void tc_launch_fail(const char *why, const void *caller);
/* While held, SIGALRM waits. */
void tc_launch_hold_alarm(bool is_held);

#endif

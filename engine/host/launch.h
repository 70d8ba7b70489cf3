/* Calls a kernel so that control always comes back: after its return, a wild access, a failed
 * assertion, a crash or SIGALRM. */
#ifndef TC_HOST_LAUNCH_H
#define TC_HOST_LAUNCH_H

#include "engine/ipu/vertex.h"

/* Installs the signal handlers, once a process. Outside a kernel they leave crashes to the handlers
 * that were there before, and ignore SIGALRM. */
void tc_launch_prepare(void);

/* Runs the worker that tc_running describes. False, with a finding, unless it returned. */
bool tc_launch_worker(const void *state);
/* Whether a signal has ended a kernel in this process, which may then be unsound. */
bool tc_launch_has_crashed(void);
/* Whether an address lies in the running user's library. */
bool tc_launch_is_users_code(const void *address);

__attribute__((noreturn)) void tc_launch_stop(void);
__attribute__((noreturn)) void tc_launch_fail(const char *why, const void *site);
/* While held, SIGALRM waits. */
void tc_launch_hold_alarm(bool is_held);

#endif

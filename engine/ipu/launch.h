/* Calls a kernel so that control always comes back: after its return, a wild access, a failed
 * assertion, a crash or SIGALRM. */
#ifndef TC_IPU_LAUNCH_H
#define TC_IPU_LAUNCH_H

#include "engine/ipu/vertex.h"

typedef enum {
    TC_LAUNCH_RETURNED = 1,
    TC_LAUNCH_STOPPED,   /* by the checker or by its own assertion; the process is sound */
    TC_LAUNCH_SIGNALLED, /* the process may not be */
} tc_launch_end;

/* Installs the signal handlers, once a process. Outside a kernel they leave crashes to the handlers
 * that were there before, and ignore SIGALRM. */
void tc_launch_prepare(void);

/* Runs the worker that tc_running describes. Any end but a return has left a finding. */
tc_launch_end tc_launch_worker(const void *state);

__attribute__((noreturn)) void tc_launch_stop(void);
__attribute__((noreturn)) void tc_launch_fail(const char *why, const void *site);
/* While held, SIGALRM waits. */
void tc_launch_hold_alarm(bool is_held);

/* What a built-in kernel may touch of this executable: constants, and no statics. */
const tc_image *tc_launch_own_image(void);

#endif

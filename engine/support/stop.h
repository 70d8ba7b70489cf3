/* Lets a wait for another program end when this one has been asked to stop. */
#ifndef TC_SUPPORT_STOP_H
#define TC_SUPPORT_STOP_H

#include <signal.h>
#include <stdbool.h>

enum { TC_STOP_WATCH_MILLISECONDS = 100 }; /* how often a wait asks */

/* From now on a stop is asked for whenever the flag, which a signal handler sets, is not 0. */
void tc_stop_watch(const volatile sig_atomic_t *flag);
bool tc_stop_is_asked(void);
/* Waits until a descriptor can be read. False if a stop is asked for while it is silent. */
bool tc_stop_await_input(int fd);

#endif

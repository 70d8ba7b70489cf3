/* The sign that a case's time is up, for an executor that looks for it between instructions. */
#ifndef TC_MODEL_ALARM_H
#define TC_MODEL_ALARM_H

#include <signal.h>

/* The handler of SIGALRM sets it. That signal is repeated until the case ends, so an executor
 * clears this when a vertex starts. */
extern volatile sig_atomic_t tc_alarm_has_rung;

#endif

/* Turns SIGINT, SIGTERM, SIGHUP and the passing of a deadline into requests to stop, which long
 * loops poll. */
#ifndef TC_BATCH_INTERRUPT_H
#define TC_BATCH_INTERRUPT_H

#include "engine/support/deadline.h"

#include <sys/types.h>

void tc_interrupt_catch(void);
/* For runners: a terminal or Slurm signals the whole group, and only the parent decides. The
 * process also ends when its parent does. */
void tc_interrupt_leave_to(pid_t parent);
/* The name of the signal that arrived, or NULL. */
const char *tc_interrupted(void);

#endif

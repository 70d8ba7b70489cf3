/* The process in which a trier's variants run, and the messages between the two. */
#ifndef TC_SEARCH_TRIAL_SERVER_H
#define TC_SEARCH_TRIAL_SERVER_H

#include "engine/spec/specs.h"
#include "engine/support/text.h"

#include <sys/types.h>

enum { TC_TRIAL_START_SECONDS_MAX = 600 };
/* A reply starts with one of these. */
enum { TC_TRIAL_SOUND, TC_TRIAL_TAINTED, TC_TRIAL_HOST_FAILED };

/* Call this in a new process. Its first message, which is empty, says that it is ready. */
_Noreturn void tc_trial_serve(const tc_specs *specs, int socket, pid_t parent);

/* False if the other side has gone. A message that is received replaces the text. */
bool tc_trial_send(int socket, const tc_text *message);
bool tc_trial_receive(int socket, tc_text *message);

#endif

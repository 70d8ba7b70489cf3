/* Lets `regen --from RUN` use a stored run in place of a new one, if that is sound. */
#ifndef TC_REGEN_STORED_H
#define TC_REGEN_STORED_H

#include "tools/run/execute.h"

/* As tc_execute. */
int tc_execute_from_stored(const tc_args *args, const char *folder, tc_execution *execution);

#endif

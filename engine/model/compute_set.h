/* The vertices of a compute step. */
#ifndef TC_MODEL_COMPUTE_SET_H
#define TC_MODEL_COMPUTE_SET_H

#include "engine/check/checker.h"
#include "engine/ipu/machine.h"

/* Runs them, and adds their activities, ranges and cycles to the machine's running step. It sets
 * *has_tainted_process if an executor says so, and otherwise leaves it alone. */
void tc_compute_set_run(tc_machine *machine, tc_checker *checker, const tc_step *step,
                        bool *has_tainted_process);

#endif

/* The copies of an exchange step. */
#ifndef TC_MODEL_COPIES_H
#define TC_MODEL_COPIES_H

#include "engine/ipu/machine.h"

/* Moves the bytes, and adds their events and cycles to the machine's running step. */
void tc_copies_run(tc_machine *machine, const tc_step *step);

#endif

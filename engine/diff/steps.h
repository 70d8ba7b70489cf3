/* Compares what the workers read and wrote, and what the exchange did, step by step. */
#ifndef TC_DIFF_STEPS_H
#define TC_DIFF_STEPS_H

#include "engine/diff/change.h"

/* The records are those that `changes` names. */
void tc_compare_steps(tc_changes *changes);

#endif

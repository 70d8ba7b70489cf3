/* The modelled IPU at work: a machine, its checker, and the loop that runs a program's steps. One
 * model runs many programs, one after another. */
#ifndef TC_MODEL_MODEL_H
#define TC_MODEL_MODEL_H

#include "engine/check/checker.h"
#include "engine/ipu/machine.h"

/* A zeroed model is closed. */
typedef struct {
    tc_machine *machine;
    tc_checker *checker;
    size_t n_steps_run;       /* of the last program */
    bool has_tainted_process; /* a kernel crashed, so this process should run no further case */
} tc_model;

bool tc_model_open(tc_model *model); /* false: out of memory; it must still be closed */
void tc_model_close(tc_model *model);

/* Runs the program that the machine has loaded. Findings go to the program's list, and the outcome
 * lives in its arena. */
void tc_model_run(tc_model *model, tc_outcome *outcome);

#endif

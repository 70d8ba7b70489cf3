/* Runs a program, and runs it again if its assembly has raced. That clears the races of loads whose
 * bytes turn out not to matter (engine/check/doubt.h), and gives the others a card's order. */
#ifndef TC_JUDGE_SECOND_LOOK_H
#define TC_JUDGE_SECOND_LOOK_H

#include "engine/model/model.h"

/* As tc_model_run, for the loaded program. The machine and the findings are those of one run.
 * False: out of host memory. */
bool tc_second_look_run(tc_model *model, tc_program *program, tc_outcome *outcome);

#endif

/* Runs a program, and clears the races of loads whose bytes turn out not to matter. The checker
 * says which loads those may be; see engine/check/doubt.h. */
#ifndef TC_JUDGE_SECOND_LOOK_H
#define TC_JUDGE_SECOND_LOOK_H

#include "engine/model/model.h"

/* As tc_model_run. The machine and the findings are those of one run. False: out of host memory. */
bool tc_second_look_run(tc_model *model, tc_outcome *outcome);

#endif

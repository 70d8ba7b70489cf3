/* Gets the expected values from a reference in Python. */
#ifndef TC_JUDGE_PYTHON_REFERENCE_H
#define TC_JUDGE_PYTHON_REFERENCE_H

#include "engine/model/model.h"
#include "engine/python/interpreter.h"

/* As tc_reference_compute, for a program that has `python`. */
bool tc_python_reference_compute(tc_python *python, tc_program *program, tc_model *model,
                                 bool *has_failed, tc_error *err);

#endif

/* A program's `steps`: each a `compute`, a `copy` or a `repeat`. */
#ifndef TC_CUSTOM_PROGRAM_STEPS_H
#define TC_CUSTOM_PROGRAM_STEPS_H

#include "engine/codelet/case.h"

enum { TC_STEP_KEY_COUNT = 4 };
extern const tc_param tc_step_keys[TC_STEP_KEY_COUNT];

/* The program has its tensors. */
bool tc_program_steps_add(const tc_case *c, const tc_node *steps, tc_program *program,
                          tc_error *err);
/* Whether a vertex's own `source` has assembly. It is quick, and it finds no errors. */
bool tc_program_steps_name_assembly(const tc_case *c, const tc_node *steps);

#endif

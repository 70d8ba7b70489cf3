/* A program's reference, which sees whole tensors and knows nothing of tiles. */
#ifndef TC_CUSTOM_PROGRAM_REFERENCE_H
#define TC_CUSTOM_PROGRAM_REFERENCE_H

#include "engine/codelet/case.h"

/* The case has a `reference`, and the program has its tensors and steps. */
bool tc_program_reference_add(const tc_case *c, tc_program *program, tc_error *err);

#endif

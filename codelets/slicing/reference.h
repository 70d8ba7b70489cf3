/* Computes the results that the slicing codelets must give. */
#ifndef TC_SLICING_REFERENCE_H
#define TC_SLICING_REFERENCE_H

#include "engine/codelet/codelet.h"

/* For all six codelets. The program's context is its tc_slicing_job. */
bool tc_slicing_reference(const tc_case *c, tc_program *program, tc_error *why);

#endif

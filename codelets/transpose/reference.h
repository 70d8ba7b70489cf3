/* Computes the result that block-transpose must give. */
#ifndef TC_TRANSPOSE_REFERENCE_H
#define TC_TRANSPOSE_REFERENCE_H

#include "engine/codelet/codelet.h"

bool tc_transpose_reference(const tc_case *c, tc_program *program, tc_error *why);

#endif

/* A user's reference function. It runs on the model too, so its own faults are reported rather than
 * believed. */
#ifndef TC_CUSTOM_REFERENCE_H
#define TC_CUSTOM_REFERENCE_H

#include "engine/codelet/codelet.h"

/* The program's context is the reference as a tc_vertex, or NULL. */
void tc_custom_reference(const tc_case *c, tc_program *program);

#endif

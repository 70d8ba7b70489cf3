/* program: a user's own tensors, mapped to tiles, and the steps that run on them. */
#ifndef TC_CUSTOM_PROGRAM_H
#define TC_CUSTOM_PROGRAM_H

#include "engine/codelet/codelet.h"

extern const tc_codelet tc_codelet_program;

#endif

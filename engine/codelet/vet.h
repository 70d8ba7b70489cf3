/* The thorough check, for cases that will run. */
#ifndef TC_CODELET_VET_H
#define TC_CODELET_VET_H

#include "engine/codelet/codelet.h"

/* Where a case has sources, data or limits, this builds the first piece, and so finds compile
 * errors and data that does not fit its tensor. */
tc_case_state tc_case_vet(const tc_case *c, tc_arena *arena, tc_error *err);

#endif

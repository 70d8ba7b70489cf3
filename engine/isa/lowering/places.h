/* After the assembler: puts the source's places, and the actions, where its line markers stood. */
#ifndef TC_ISA_LOWERING_PLACES_H
#define TC_ISA_LOWERING_PLACES_H

#include "engine/isa/lowering/state.h"

/* Gives `linked` a copy of its instructions, and completes those. */
void tc_low_attach(tc_lowering *l, tc_linked *linked);
/* Gives up with the error that the assembler or the linker has left in the job. */
__attribute__((noreturn)) void tc_low_pass_on_error(tc_lowering *l);

#endif

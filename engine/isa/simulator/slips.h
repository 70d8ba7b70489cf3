/* Notes on instructions that the IPU accepts, but that cannot do what their author meant. Their
 * harm shows later, at a line that is right. */
#ifndef TC_ISA_SIMULATOR_SLIPS_H
#define TC_ISA_SIMULATOR_SLIPS_H

#include "engine/isa/simulator/recorder.h"

/* Looks at each instruction that has run. */
void tc_slips_note(const tc_recorder *recorder, tc_findings *findings);

#endif

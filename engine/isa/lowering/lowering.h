/* Turns the IR of C and C++ into code for the simulator, and links it with assembly.
 *
 * It writes one text for the assembler, into which inline assembly is pasted as the card's compiler
 * would paste it. All else becomes instructions that carry actions (action.h). Nothing is
 * optimised, so each load and store of the source happens, at its own line. */
#ifndef TC_ISA_LOWERING_LOWERING_H
#define TC_ISA_LOWERING_LOWERING_H

#include "engine/isa/lowering/request.h"

/* The result lives in `lasting`, and the objects must outlive it. */
bool tc_lower(const tc_lowering_request *request, tc_arena *scratch, tc_arena *lasting,
              tc_lowered *lowered, tc_error *err);

#endif

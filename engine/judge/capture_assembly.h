/* Chooses what a case's trace keeps of the assembly that it ran. */
#ifndef TC_JUDGE_CAPTURE_ASSEMBLY_H
#define TC_JUDGE_CAPTURE_ASSEMBLY_H

#include "engine/trace/record.h"

/* Gives the record, which has its steps, findings and status, a profile for each kernel. It gets
 * the histories of all vertices if `keeps_all`, and otherwise of a few if it failed. The record
 * then points into the steps' simulations and the arena, in which failure shows. */
void tc_capture_assembly(tc_record *record, bool keeps_all, tc_arena *arena);

#endif

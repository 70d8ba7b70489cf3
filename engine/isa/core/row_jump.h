/* The supervisor's side of a call of an exchange row (engine/ipu/row_call.h). */
#ifndef TC_ISA_CORE_ROW_JUMP_H
#define TC_ISA_CORE_ROW_JUMP_H

#include "engine/isa/core/tile_run.h"

/* Sees each jump of a supervisor that may call a row, apart from its own return. A jump out of the
 * code is the call, and leaves the core idle. */
void tc_row_jump_watch(tc_core *core, const tc_op *op, uint32_t address);
/* Starts the waiting supervisor where the row's `br $m10` leads. */
void tc_row_jump_return(tc_tile_run *tile);

#endif

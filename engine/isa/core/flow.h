/* Turns an address that code jumps to, or starts a worker at, into a place in the code. */
#ifndef TC_ISA_CORE_FLOW_H
#define TC_ISA_CORE_FLOW_H

#include "engine/isa/core/core.h"

/* False if no instruction starts there, which is then a finding that stops the vertex. `verb` is
 * like "jumps to". */
bool tc_flow_find_place(tc_core *core, const tc_op *op, uint32_t address, const char *verb,
                        uint32_t *place);
void tc_flow_jump(tc_core *core, const tc_op *op, uint32_t address);

#endif

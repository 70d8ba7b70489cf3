/* Turns an address that code jumps to, or starts a worker at, into a place in the code. */
#ifndef TC_ISA_CORE_FLOW_H
#define TC_ISA_CORE_FLOW_H

#include "engine/isa/core/core.h"

/* False if no instruction starts there, which is then a finding that stops the vertex. `verb` is
 * like "jumps to". */
bool tc_flow_find_place(tc_core *core, const tc_op *op, uint32_t address, const char *verb,
                        uint32_t *place);
void tc_flow_jump(tc_core *core, const tc_op *op, uint32_t address);

/* The place at an address, if a worker's jump to it is sound and costs nothing extra; otherwise 0.
 */
uint32_t tc_flow_plain_target(const tc_linked *linked, uint32_t address);

/* To the label that is the instruction's `operand`. */
TC_ALWAYS_INLINE void tc_flow_branch(tc_core *core, const tc_op *op, size_t operand)
{
    if (TC_LIKELY(op->plain_target && core->mode == TC_WORKING)) {
        core->place = op->plain_target;
        core->mode = TC_JUMPING;
    } else {
        tc_flow_jump(core, op, op->numbers[operand]);
    }
}

#endif

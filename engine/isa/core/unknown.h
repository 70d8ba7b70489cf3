/* Follows bits that come from something unwritten through registers and memory, and reports them
 * where they decide something. */
#ifndef TC_ISA_CORE_UNKNOWN_H
#define TC_ISA_CORE_UNKNOWN_H

#include "engine/isa/core/tile_run.h"

/* A mask of unknown bits for each byte of the running tile. It is all zeros between vertices. An
 * unwritten output is not marked here, since the checker knows of those. */
extern uint8_t tc_unknown_memory[TC_ADDRESS_END + sizeof(uint64_t)];

/* For memory that nothing has written: a stack, or padding in the vertex state. */
void tc_unknown_start_memory(tc_interval range);
/* After a load that has brought unknown bits, the first of them at `address`. With `was_stored`,
 * they are marked in tc_unknown_memory. */
void tc_unknown_note_load(tc_core *core, const tc_op *op, uint32_t address, bool was_stored);
/* After a store of unknown bits from part of an operand to the word at `address`. `put_back` has a
 * bit for each of its bytes that a merge has left as it was, which is no fault in an output. */
void tc_unknown_note_store(tc_core *core, const tc_op *op, size_t operand, size_t part,
                           uint32_t address, uint8_t put_back);
/* After a store to part of a word, whose bytes are then no longer as a merge left them. */
void tc_unknown_note_narrow_store(uint32_t address, size_t size);
/* Those bits, for up to eight bytes of memory. */
uint8_t tc_unknown_put_back(uint32_t address, size_t size);

/* An `uninitialised-read` on the instruction's first operand with unknown bits. `verb` is like
 * "branches on". */
void tc_unknown_report(tc_core *core, const tc_op *op, const char *verb);
/* The same, for a main register that went into an address. */
void tc_unknown_report_address(tc_core *core, const tc_op *op, const char *verb);
/* For an instruction that can raise flags, when a lane that it works on has unknown bits. That is a
 * finding only while $FP_CTL traps something, but it leaves the flags unknown. */
void tc_unknown_compute(tc_core *core, const tc_op *op);
/* Reports an operand's unknown bits, and takes them as zeros from then on, so that a loop on them
 * ends. */
TC_COLD void tc_unknown_settle(tc_core *core, const tc_op *op, size_t operand, const char *verb);

/* Returns an operand, whose bits under `mask` decide something. */
TC_ALWAYS_INLINE uint32_t tc_unknown_decide(tc_core *core, const tc_op *op, size_t operand,
                                            uint32_t mask, const char *verb)
{
    if (tc_get(core, op, operand).unknown & mask)
        tc_unknown_settle(core, op, operand, verb);
    return tc_get(core, op, operand).bits;
}

/* When the vertex ends: reports what is left in its outputs, and clears the marks. Until then, a
 * later store may still replace it. */
void tc_unknown_finish(tc_tile_run *tile);

#endif

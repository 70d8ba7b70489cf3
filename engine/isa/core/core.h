/* A core is the state of one context, and what an instruction's function uses to read and change
 * it. Such a function must read all its operands before it writes any. It need not think of
 * bundles or of registers that ignore writes: the decoder has renamed its operands for those.
 *
 * Every word carries the bits that come from something unwritten. An instruction passes them on to
 * the bits of its results that they could change, and is otherwise silent about them. */
#ifndef TC_ISA_CORE_CORE_H
#define TC_ISA_CORE_CORE_H

#include "engine/check/quick.h"
#include "engine/ipu/registers.h"
#include "engine/isa/code/csr.h"
#include "engine/isa/code/linked.h"

typedef struct {
    uint32_t bits, unknown;
} tc_word;

enum {
    TC_ACCUMULATORS = 32,
    TC_HELD = TC_REGISTER_COUNT, /* four registers for an aux result that must wait */
    TC_DISCARDED = TC_HELD + 4,  /* and four for writes that are ignored */
    TC_CORE_REGISTERS = TC_DISCARDED + 4,
};

/* A decoded instruction. Operands are numbered as they are written. */
struct tc_op {
    void (*execute)(tc_core *core, const tc_op *op);
    uint8_t from[TC_OPERANDS_MAX], to[TC_OPERANDS_MAX]; /* a number is read from $mzero */
    uint8_t broadcasts[TC_OPERANDS_MAX];                /* each a tc_broadcast */
    uint32_t numbers[TC_OPERANDS_MAX];                  /* 0 for a register */
    uint32_t place;                                     /* its index in the linked code */
    const tc_form *form;
};

typedef struct tc_tile_run tc_tile_run;

struct tc_core {
    tc_word registers[TC_CORE_REGISTERS];
    tc_word csrs[TC_CSR_COUNT];
    tc_word accumulators[TC_ACCUMULATORS];
    const tc_device *device;
};

/* A register, or a number. */
TC_ALWAYS_INLINE tc_word tc_get(const tc_core *core, const tc_op *op, size_t operand)
{
    const tc_word word = core->registers[op->from[operand]];
    return (tc_word){word.bits | op->numbers[operand], word.unknown};
}

/* One register of a pair or a quad. A broadcast is for the instruction to apply. */
TC_ALWAYS_INLINE tc_word tc_get_part(const tc_core *core, const tc_op *op, size_t operand,
                                     size_t part)
{
    return core->registers[op->from[operand] + part];
}

/* Remembers where the unknown bits that are about to be written to a register came from. */
void tc_core_trace_unknown(tc_core *core, const tc_op *op, size_t number);

TC_ALWAYS_INLINE void tc_put_part(tc_core *core, const tc_op *op, size_t operand, size_t part,
                                  tc_word word)
{
    if (!TC_LIKELY(!word.unknown))
        tc_core_trace_unknown(core, op, op->to[operand] + part);
    core->registers[op->to[operand] + part] = word;
}

TC_ALWAYS_INLINE void tc_put(tc_core *core, const tc_op *op, size_t operand, tc_word word)
{
    tc_put_part(core, op, operand, 0, word);
}

#endif

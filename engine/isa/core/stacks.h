/* Where the contexts' stacks lie. Each has room for the most that any entry point declares, and a
 * gap on each side, so that an overflow lands in nothing else. */
#ifndef TC_ISA_CORE_STACKS_H
#define TC_ISA_CORE_STACKS_H

#include "engine/ipu/memory.h"
#include "engine/isa/code/linked.h"

enum {
    TC_SCRATCH_BYTES = 48,           /* from $mworker_base up */
    TC_UNDECLARED_STACK_BYTES = 512, /* for an entry point with no DEF_STACK_USAGE */
};

typedef struct {
    tc_interval whole;
    uint32_t tops[TC_CONTEXTS_MAX]; /* a worker's $mworker_base, and the supervisor's first $sp */
} tc_stacks;

tc_stacks tc_stacks_lay_out(const tc_linked *linked);
/* The label that declares the stack of a context that starts at an address; NULL if none does. */
const tc_code_symbol *tc_stacks_find_declaration(const tc_linked *linked, uint32_t address);
/* What a context that starts at an address may use. */
tc_interval tc_stacks_bounds(const tc_stacks *stacks, const tc_linked *linked, uint32_t context,
                             uint32_t address);

#endif

/* Runs one aux instruction outside the simulator, which is quick enough to try every operand. Notes
 * are dropped, and the instruction must give no other finding, so traps must stay off. */
#ifndef TC_TESTS_ISA_BARE_CORE_H
#define TC_TESTS_ISA_BARE_CORE_H

#include "engine/isa/core/core.h"

typedef struct {
    tc_core core;
    tc_op op;
} bare_core;

typedef struct {
    uint64_t bits;
    uint32_t flags; /* those of $FP_STS */
} bare_result;

/* `name` is an instruction of ipu21 with a result and one source. Every CSR starts as 0. */
void bare_core_start(bare_core *bare, const char *name);
/* The source's first two registers hold `lower`, and its next two `upper`. */
bare_result bare_core_run(bare_core *bare, uint64_t lower, uint64_t upper);

#endif

/* An instruction's loads and stores. Each is shown to the checker, and tested for unknown bits in
 * its address and for a clash with instruction fetch. */
#ifndef TC_ISA_CORE_DATA_PATH_H
#define TC_ISA_CORE_DATA_PATH_H

#include "engine/isa/core/core.h"

/* Up to eight bytes of memory, zero-extended. */
typedef struct {
    uint64_t bits, unknown;
} tc_double_word;

/* `size` is 1, 2, 4 or 8, and is also the alignment. `destination` is the operand that will get the
 * data: if it ignores writes, the load is only pointer arithmetic. */
tc_double_word tc_core_load(tc_core *core, const tc_op *op, tc_word address, size_t size,
                            size_t destination);
/* Sixteen bytes, which must lie in interleaved memory. */
void tc_core_load_wide(tc_core *core, const tc_op *op, tc_word address, size_t destination,
                       tc_double_word data[2]);
/* `size` is 4 or 8. `source` is the operand that the data comes from. */
void tc_core_store(tc_core *core, const tc_op *op, tc_word address, size_t size, size_t source,
                   tc_double_word data);

/* For an instruction with several accesses: no two of them may lie in one memory element. */
void tc_core_check_apart(tc_core *core, const tc_op *op, const tc_word *addresses, size_t count);
void tc_core_check_interleaved(tc_core *core, const tc_op *op, tc_word address);

#endif

/* Constants with a fraction: `1.5h` as an operand, and the values of `.float` and `.double`. */
#ifndef TC_ISA_ASSEMBLER_REAL_H
#define TC_ISA_ASSEMBLER_REAL_H

#include "engine/isa/assembler/state.h"

/* Whether the next thing is a number with a point or an exponent, or `infh`. */
bool tc_asm_is_at_real(const tc_assembler *as);
/* Reads a half, which must end in `h`. */
bool tc_asm_read_half(tc_assembler *as, uint64_t *bits);
/* Reads a float of 4 or 8 bytes. */
bool tc_asm_read_float(tc_assembler *as, size_t size_bytes, uint64_t *bits);

#endif

/* Reads what starts with `$`: registers, their groups and suffixes, and the names of CSRs. */
#ifndef TC_ISA_ASSEMBLER_REGISTER_H
#define TC_ISA_ASSEMBLER_REGISTER_H

#include "engine/isa/assembler/state.h"

/* Fills in the registers that a name such as "$m3", "$azeros" or "$aq1" means. False: none. */
bool tc_asm_register_find(tc_asm_word name, tc_asm_operand *operand);
/* A bit for each register of a name or group, such as "$a0:1", that starts the text; else 0. */
uint32_t tc_asm_registers_named(const char *text, const char **end);
/* Reads what follows the name of a register: ":1", ":BL", "+=" and the like. */
bool tc_asm_read_register_ending(tc_assembler *as, tc_asm_word name, tc_asm_operand *operand);

/* Refuses a name that is no CSR of the current context and device. */
const tc_csr_info *tc_asm_read_csr(tc_assembler *as);

/* "", ":B", ":BL" and ":BU", by tc_broadcast. */
extern const char *const tc_asm_broadcast_names[4];

#endif

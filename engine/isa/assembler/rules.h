/* The rules on instructions that have their forms: destinations, bundles and `rpt` bodies. */
#ifndef TC_ISA_ASSEMBLER_RULES_H
#define TC_ISA_ASSEMBLER_RULES_H

#include "engine/isa/assembler/object.h"

/* If optimizations are allowed, it also puts a bundle's halves in order, and aligns a section that
 * has a `rpt`. */
bool tc_asm_check_code(tc_asm_section *section, tc_asm_allowances allowed, tc_error *err);

#endif

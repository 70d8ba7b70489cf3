/* Works out how much stack each label needs, from DEF_STACK_USAGE and DEF_STACK_SIZE_OWN. */
#ifndef TC_ISA_ASSEMBLER_STACKS_H
#define TC_ISA_ASSEMBLER_STACKS_H

#include "engine/isa/assembler/linker.h"

/* Sets `stack_bytes` in each of the symbols. The parts must have their addresses. */
bool tc_link_size_stacks(tc_linker *linker, const tc_linked *linked, tc_code_symbol *symbols);

#endif

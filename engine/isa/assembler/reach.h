/* What an entry needs: the sections to keep, and the instructions that it could run. */
#ifndef TC_ISA_ASSEMBLER_REACH_H
#define TC_ISA_ASSEMBLER_REACH_H

#include "engine/isa/assembler/linker.h"

/* Keeps a part, and every part that a kept one refers to. */
bool tc_link_keep(tc_linker *linker, tc_link_part *first);
/* Follows the flow of control, and every address that is taken. An undefined symbol on the way is
 * an error. */
bool tc_link_check_reach(tc_linker *linker, tc_link_target entry);
/* Refuses every undefined symbol that only its own file could define. */
bool tc_link_check_local_labels(const tc_linker *linker);

/* Whether the next instruction may run after the one, or the bundle, that ends at `index`. */
bool tc_link_runs_on(const tc_asm_section *section, size_t index);

#endif

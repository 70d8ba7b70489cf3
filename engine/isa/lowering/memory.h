/* Local variables, addresses, loads and stores. */
#ifndef TC_ISA_LOWERING_MEMORY_H
#define TC_ISA_LOWERING_MEMORY_H

#include "engine/isa/lowering/values.h"

/* Before a function is lowered: finds its variables that need no memory, since they are only
 * loaded and stored whole. */
void tc_low_find_variables(tc_lowering *l);
/* The address of new room in the function's frame. */
tc_low_word tc_low_make_room(tc_lowering *l, uint32_t size_bytes, uint32_t align);
/* Before the function returns: checks that nothing was stored beside its arrays. */
void tc_low_check_fences(tc_lowering *l);

/* `align` is what the code claims of the address. */
tc_low_value tc_low_load_from(tc_lowering *l, const tc_ir_type *type, tc_low_word address,
                              uint32_t align);
void tc_low_store_to(tc_lowering *l, tc_low_value value, tc_low_word address, uint32_t align);
/* An action that takes a few words as they are, and accesses memory. */
tc_action *tc_low_access(tc_lowering *l, tc_action_kind kind, const tc_low_word *words,
                         size_t n_words, uint32_t number);

tc_low_rule tc_low_alloca, tc_low_load, tc_low_store, tc_low_element_address;

#endif

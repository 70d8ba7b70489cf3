/* The bytes that surround tensors and that outputs start as. Golden files depend on them. */
#ifndef TC_IPU_GUARD_H
#define TC_IPU_GUARD_H

#include "engine/ipu/tensor.h"

/* Writes `size_bytes` of a guard from its start. Neighbouring bytes differ, none is 0, 1 or 0xff,
 * and around a floating-point input every element is a signalling NaN. A guard before a block is
 * shifted, so as to end at the first element. A `guard_word` other than 0 is repeated instead. */
void tc_guard_fill_side(uint8_t *bytes, size_t size_bytes, bool is_before, tc_type type,
                        tc_role role, uint32_t guard_word);
/* Whether the bytes are what that would write without a `guard_word`. */
bool tc_guard_is_usual(const uint8_t *bytes, size_t size_bytes, bool is_before, tc_type type,
                       tc_role role);

/* The element that unwritten outputs hold. It is no NaN, which would compare equal by class. */
uint64_t tc_poison_bits(tc_type type);
void tc_poison_fill(uint8_t *bytes, size_t size_bytes);

#endif

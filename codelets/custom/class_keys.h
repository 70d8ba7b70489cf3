/* What a Poplar class says for a spec, and what the spec may not contradict. */
#ifndef TC_CUSTOM_CLASS_KEYS_H
#define TC_CUSTOM_CLASS_KEYS_H

#include "codelets/custom/field.h"
#include "engine/compile/poplar_class.h"

/* As tc_custom_field, with the keys that were left out taken from the field's member. If compute()
 * is the reference, `portable` is its class, which may have members of its own; else it is NULL. */
bool tc_custom_class_field(const tc_case *c, const tc_poplar_class *described,
                           const tc_poplar_class *portable, tc_value keys[TC_FIELD_KEY_COUNT],
                           tc_program *program, tc_field *field, tc_error *err);
bool tc_custom_check_workers(const tc_poplar_class *described, const tc_value *workers,
                             const tc_device *device, tc_error *err);

#endif

/* One item of a vertex's `fields`: a tensor, a region of one, or vertex state. */
#ifndef TC_CUSTOM_FIELD_H
#define TC_CUSTOM_FIELD_H

#include "codelets/custom/field_keys.h"
#include "engine/codelet/case.h"

/* From the parsed keys: makes the field, and adds its tensor to the program if it has one. */
bool tc_custom_field(const tc_case *c, const tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program,
                     tc_field *field, tc_error *err);
/* Refuses the keys that only a tensor has. */
bool tc_custom_check_state_keys(const tc_value keys[TC_FIELD_KEY_COUNT], tc_error *err);

#endif

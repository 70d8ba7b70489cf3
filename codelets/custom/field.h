/* One item of a custom test's `fields`: a tensor, or vertex state. */
#ifndef TC_CUSTOM_FIELD_H
#define TC_CUSTOM_FIELD_H

#include "engine/codelet/case.h"

enum {
    TC_KEY_NAME,
    TC_KEY_TYPE,
    TC_KEY_FORMAT,
    TC_KEY_SCALE,
    TC_KEY_VALUE,
    TC_KEY_LAYOUT,
    /* From here on, only a tensor has them. */
    TC_KEY_ROLE,
    TC_KEY_SHAPE,
    TC_KEY_ROWS,
    TC_KEY_ALIGN,
    TC_KEY_INTERLEAVED,
    TC_KEY_OVERREAD,
    TC_KEY_FILL,
    TC_KEY_RANGE,
    TC_KEY_SORTED,
    TC_KEY_TOLERANCE,
    TC_FIELD_KEY_COUNT
};
extern const tc_param tc_field_keys[TC_FIELD_KEY_COUNT];

/* From the parsed keys: makes the field, and adds its tensor to the program if it has one. */
bool tc_custom_field(const tc_case *c, const tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program,
                     tc_field *field, tc_error *err);
/* A quarter's metadata, from `format` and `scale`. */
uint8_t tc_custom_metadata(const tc_value keys[TC_FIELD_KEY_COUNT]);
/* Refuses the keys that only a tensor has. */
bool tc_custom_check_state_keys(const tc_value keys[TC_FIELD_KEY_COUNT], tc_error *err);

#endif

/* The keys of a custom test's fields, of a program's tensors, and of its vertices' fields. */
#ifndef TC_CUSTOM_FIELD_KEYS_H
#define TC_CUSTOM_FIELD_KEYS_H

#include "engine/codelet/param.h"

enum { TC_FIELDS_MAX = 256, TC_ROWS_MAX = 65536 };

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
    TC_KEY_ADDRESS,
    TC_KEY_SAME_AS,
    TC_KEY_OF,
    TC_KEY_TILE,
    TC_KEY_TILES,
    TC_FIELD_KEY_COUNT
};
extern const tc_param tc_field_keys[TC_FIELD_KEY_COUNT];
extern const tc_param tc_vertex_field_keys[TC_FIELD_KEY_COUNT];
extern const tc_param tc_tensor_keys[TC_FIELD_KEY_COUNT];

const char *tc_field_key_name(size_t key);
/* Refuses the keys first .. last, which mean nothing on a field that `why` describes. */
bool tc_field_keys_refuse(const tc_value keys[TC_FIELD_KEY_COUNT], size_t first, size_t last,
                          const char *why, tc_error *err);
/* A quarter's metadata, from `format` and `scale`. */
uint8_t tc_custom_metadata(const tc_value keys[TC_FIELD_KEY_COUNT]);
/* The same, or 0 for another type. Those ignore the keys, so that a test can try quarter among
 * them. */
uint8_t tc_field_keys_metadata(const tc_value keys[TC_FIELD_KEY_COUNT]);
/* Whether any mapping of a list has that `type`. */
bool tc_field_keys_have_quarter(const tc_node *list);

#endif

/* Describes the element types, and reads and writes elements as bit patterns. */
#ifndef TC_NUMERIC_TYPE_H
#define TC_NUMERIC_TYPE_H

#include "engine/support/common.h"

#include <string.h>
#include <tilecheck/types.h>

typedef enum { TC_BOOLEAN, TC_SIGNED, TC_UNSIGNED, TC_FLOATING } tc_type_class;

typedef struct {
    const char *name, *alias; /* alias: upstream's other spelling, or NULL */
    tc_type_class type_class;
    const char *npy_descr, *cxx_name;
} tc_type_info;
extern const tc_type_info tc_types[TC_TYPE_COUNT];

/* By name or alias, in any letter case. */
bool tc_type_find(const char *name, tc_type *type);

/* Whether the cast vertices define this pair; 115 are. */
bool tc_cast_is_defined(tc_type from, tc_type to);

/* Element `index` of a packed array, zero-extended. */
static inline uint64_t tc_element_get(tc_type type, const void *array, size_t index)
{
    const uint8_t *bytes = array;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    switch (tc_type_size(type)) {
    case 1:
        return bytes[index];
    case 2:
        memcpy(&u16, bytes + 2 * index, 2);
        return u16;
    case 4:
        memcpy(&u32, bytes + 4 * index, 4);
        return u32;
    default:
        memcpy(&u64, bytes + 8 * index, 8);
        return u64;
    }
}

static inline void tc_element_set(tc_type type, void *array, size_t index, uint64_t bits)
{
    uint8_t *bytes = array;
    switch (tc_type_size(type)) {
    case 1:
        bytes[index] = (uint8_t)bits;
        break;
    case 2:
        memcpy(bytes + 2 * index, &bits, 2);
        break;
    case 4:
        memcpy(bytes + 4 * index, &bits, 4);
        break;
    default:
        memcpy(bytes + 8 * index, &bits, 8);
    }
}

#endif

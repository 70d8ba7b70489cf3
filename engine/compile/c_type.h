/* What one type in the debug data is to a kernel: its kind of number, and its spelling. */
#ifndef TC_COMPILE_C_TYPE_H
#define TC_COMPILE_C_TYPE_H

#include "engine/host/debug_data.h"
#include "engine/numeric/type.h"

/* half and quarter are floats, however they are declared. */
typedef struct {
    tc_debug_kind kind; /* TC_DEBUG_OTHER for void */
    uint64_t size_bytes;
    bool is_long;     /* long or size_t: 64 bits here, 32 on the device */
    bool is_address;  /* intptr_t or uintptr_t */
    bool is_byte;     /* char or unsigned char */
    bool is_in_array; /* or in a vector */
} tc_c_type;

tc_c_type tc_c_type_classify(const tc_debug_entry *type);
/* The element type that stands for a type, or for its elements if it is an array; else
 * TC_TYPE_COUNT. As on the device, a long is an int. */
tc_type tc_c_type_number(const tc_debug_entry *type);
/* NULL: out of memory. */
const char *tc_c_type_spell(const tc_debug_entry *type, tc_arena *arena);

bool tc_c_type_is_called(const tc_debug_entry *type, const char *name);
/* Whether the type, or a typedef on the way to it, has `part` in its name. */
bool tc_c_type_has_in_name(const tc_debug_entry *type, const char *part);
/* The size of our half or quarter, in C or C++; else 0. */
uint64_t tc_c_type_narrow_float_bytes(const tc_debug_entry *type);

#endif

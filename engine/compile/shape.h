/* The shape of a type of C or C++: the numbers in it, their names, and the bits that they take. */
#ifndef TC_COMPILE_SHAPE_H
#define TC_COMPILE_SHAPE_H

#include "engine/host/debug_data.h"
#include "engine/numeric/type.h"

typedef enum {
    TC_SHAPE_OPAQUE, /* no value fits it: a pointer, a double, an Input */
    TC_SHAPE_NUMBER,
    TC_SHAPE_ARRAY,  /* also a std::array, or a vector type such as half4 */
    TC_SHAPE_VECTOR, /* a class's own poplar::Vector, whose elements lie outside the class */
    TC_SHAPE_STRUCT, /* also a union */
} tc_shape_kind;

typedef struct tc_shape tc_shape;

typedef struct {
    const char *name;
    uint64_t offset_bits;
    const tc_shape *shape;
    bool is_alternative; /* it is in a union, behind the first member */
} tc_shape_member;

typedef struct {
    const char *name;
    uint64_t value; /* widened to 64 bits */
} tc_enumerator;

struct tc_shape {
    tc_shape_kind kind;
    const char *spelling;
    uint64_t size_bytes;
    bool has_pointer; /* it is one, or holds one */

    tc_type type;        /* of a number, as the device has it: a long is an int */
    uint32_t width_bits; /* of a bit-field; else 0 */
    size_t n_enumerators;
    tc_enumerator *enumerators;

    const tc_shape *element;
    uint64_t n_elems; /* 0 for a Vector */

    /* With those of its bases, and of its unnamed structs and unions. */
    size_t n_members;
    tc_shape_member *members;
};

/* Of a class or a kernel's struct. It needs the debug data no longer. NULL: out of memory. */
const tc_shape *tc_shape_new(const tc_debug_entry *type, tc_arena *arena);

/* NULL if it has none of that name. */
const tc_shape_member *tc_shape_find(const tc_shape *shape, const char *name, size_t length);
/* The part of a struct at a path such as "params.taps[1]", with its offset in the struct; or in the
 * Vector, if the path leads through one. False if there is none, with a hint in the error. */
bool tc_shape_follow(const tc_shape *shape, const char *path, tc_loc at, tc_shape_member *found,
                     tc_error *err);

/* The length of a path's first name. */
static inline size_t tc_path_head(const char *path)
{
    return strcspn(path, ".[");
}

static inline uint64_t tc_shape_bits(const tc_shape *shape)
{
    return shape->width_bits ? shape->width_bits : 8 * shape->size_bytes;
}

#endif

/* How a compiled Poplar class describes itself to the engine, and how its fields are laid out. */
#ifndef TILECHECK_CLASS_H
#define TILECHECK_CLASS_H

#include <tilecheck/types.h>

/* Every Input, Output, InOut and Vector, whatever its layout. A list's data is its rows' views. */
typedef struct {
    void *data;
    uint8_t *metadata;
    uint32_t size;
} tc_view;

typedef enum {
    TC_MEMBER_ELEMENT,   /* Input<T> */
    TC_MEMBER_VECTOR,    /* Input<Vector<T>> */
    TC_MEMBER_ELEMENTS,  /* Vector<Input<T>> */
    TC_MEMBER_ROWS,      /* Vector<Input<Vector<T>>> and Input<VectorList<T>> */
    TC_MEMBER_VALUE,     /* T */
    TC_MEMBER_VALUES,    /* Vector<T> */
    TC_MEMBER_ARRAY,     /* T[N] and std::array */
    TC_MEMBER_BIT_FIELD, /* only the debug data gives these */
} tc_member_form;

typedef enum { TC_MEMBER_IN, TC_MEMBER_OUT, TC_MEMBER_INOUT, TC_MEMBER_STATE } tc_member_role;

/* Poplar's VectorLayout and then its VectorListLayout, in their order. */
typedef enum {
    TC_MEMBER_SPAN,
    TC_MEMBER_SHORT_SPAN,
    TC_MEMBER_ONE_PTR,
    TC_MEMBER_SCALED_PTR32,
    TC_MEMBER_SCALED_PTR64,
    TC_MEMBER_SCALED_PTR128,
    TC_MEMBER_COMPACT_PTR,
    TC_MEMBER_DELTAN,
    TC_MEMBER_DELTANELEMENTS,
    TC_MEMBER_COMPACT_DELTAN,
    TC_MEMBER_NO_LAYOUT,
} tc_member_layout;

/* A layout's size may depend on the alignment of what it points to: 1, 2, 4, or 8 and above. */
enum { TC_MEMBER_ALIGNS = 4 };

typedef struct {
    const char *name;
    uint32_t offset, size_bytes;
    tc_member_form form;
    tc_member_role role;
    tc_type type;    /* TC_TYPE_COUNT if it is none of the element types */
    uint8_t is_long; /* long or size_t: 64 bits here, 32 on the device */
    uint8_t is_enum; /* `type` is its underlying type */
    uint8_t is_interleaved;
    uint32_t align; /* the least for its data, in bytes */
    uint32_t most_elems, most_rows;
    tc_member_layout layout, row_layout;
    uint32_t table_align; /* declared for a Vector of rows or elements; else 0 */
} tc_member;

typedef struct tc_class_sink tc_class_sink;
struct tc_class_sink {
    void (*add_member)(tc_class_sink *sink, const tc_member *member);
    void (*add_constraint)(tc_class_sink *sink, const char *text);
    void (*add_bit_field)(tc_class_sink *sink, const char *name);
    uint32_t size_bytes, align;
    uint8_t is_multi_vertex, is_supervisor;
    void (*named)(void); /* its symbol spells the class in full */
};

#endif

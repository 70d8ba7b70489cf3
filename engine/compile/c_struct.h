/* The struct that a kernel in C or C++ takes, as a flat list of members, and how a vertex's fields
 * must fit it. */
#ifndef TC_COMPILE_C_STRUCT_H
#define TC_COMPILE_C_STRUCT_H

#include "engine/compile/c_type.h"
#include "engine/compile/shape.h"
#include "engine/ipu/program.h"
#include "engine/support/phrase.h"

/* A number or a pointer. A union, a run of bit-fields and an array of filler are each one member of
 * kind TC_DEBUG_UNION, which any fields may fill. */
typedef struct {
    const char *path;     /* "how.from" or "stride[1]" */
    const char *spelling; /* of its type: "const float *" */
    uint64_t offset;
    tc_c_type type, pointee;
    tc_type number, pointee_number; /* see tc_c_type_number */
    bool points_to_const;
    tc_c_type row_element; /* if it points to a struct like tc_row */
    bool points_to_rows;   /* likewise */
    bool is_rows_count;    /* it starts a tc_rows */
    bool is_filler;        /* its name says that it is padding */
    bool is_flexible;      /* an element of an array with no length */
    uint8_t word_sizes;    /* ORed, of the structs and arrays of 2, 4 or 8 bytes that it starts */
} tc_c_member;

typedef struct {
    const char *name;        /* "struct axpy" */
    const char *why_wrong;   /* the function's parameters are not a kernel's; else NULL */
    const char *why_unknown; /* the debug data does not give the struct; else NULL */
    size_t pointer_bytes;    /* the host's, unless it is compiled for the IPU */
    size_t n_members;
    tc_c_member *members;  /* in the order of their offsets */
    const tc_shape *shape; /* NULL if the struct is unknown */
} tc_c_struct;

/* Of a function from tc_functions_find, which may be NULL. It lives in the arena, and needs the
 * debug data no longer. NULL: out of memory. */
tc_c_struct *tc_c_struct_new(const tc_debug_data *data, const tc_debug_entry *function,
                             tc_arena *arena);

/* The shape of the struct that a kernel takes; NULL if it is unknown, or the kernel is no C. */
const tc_shape *tc_c_struct_shape(const tc_kernel *kernel);

/* "struct s, which the kernel 'k' takes", for a vertex whose kernel's `context` is its struct. */
tc_phrase tc_c_struct_name(const tc_vertex *vertex, const tc_program *program);
/* The `adapt` of a kernel whose `context` is its struct. */
tc_case_state tc_c_struct_adapt(tc_vertex *vertex, tc_program *program, tc_error *err);

typedef enum {
    TC_FIT_RIGHT,
    TC_FIT_DOUBTFUL, /* the member reads the bits as another type, which may be meant */
    TC_FIT_WRONG,
} tc_fit;

/* How a member suits a field of state that has one value. */
tc_fit tc_c_member_fit_value(const tc_c_member *member, const tc_field *field);
/* How a pointer to `pointee` suits elements of `type`. */
tc_fit tc_c_type_fit_elements(tc_c_type pointee, tc_type type);

#endif

/* A kernel, and a vertex: one use of a kernel on a tile, with its fields connected. */
#ifndef TC_IPU_VERTEX_H
#define TC_IPU_VERTEX_H

#include "engine/ipu/row_call.h"
#include "engine/ipu/tensor.h"
#include "engine/support/error.h"

/* Elements of one block of a tensor. */
typedef struct {
    tc_tensor *tensor;
    size_t block;
    uint64_t offset, n_elems;
} tc_span;

/* A whole block; a NULL tensor gives an empty span. */
tc_span tc_span_block(tc_tensor *tensor, size_t block);

/* Of a tensor whose blocks hold its elements in order: up to `n_elems` from its element `first`,
 * as far as they lie in one block. */
tc_span tc_span_from(tc_tensor *tensor, uint64_t first, uint64_t n_elems);
uint64_t tc_span_first(tc_span span); /* the reverse */
static inline uint32_t tc_span_tile(tc_span span)
{
    return span.tensor->blocks[span.block].tile;
}

/* The alignment that placement promises it. */
uint32_t tc_span_promised_align(tc_span span);
/* Raises its block's alignment as far as it needs, and no further. False if no place for the block
 * could give it that. */
bool tc_span_align(tc_span span, uint32_t align);
/* Of a placed span. */
static inline uint32_t tc_span_address(tc_span span)
{
    return span.tensor->blocks[span.block].address +
           (uint32_t)span.offset * tc_type_size(span.tensor->type);
}

static inline uint32_t tc_span_bytes(tc_span span)
{
    return (uint32_t)span.n_elems * tc_type_size(span.tensor->type);
}

typedef enum {
    TC_FIELD_POINTER, /* T *, to `span` */
    TC_FIELD_ROWS,    /* tc_rows, of `rows` */
    TC_FIELD_VALUE,   /* T: `bits` */
    TC_FIELD_VALUES,  /* const T *, to `n_values` elements of vertex state */
    TC_FIELD_PARTS,   /* a struct, an array, a bit-field or a Vector of structs: `parts` */
} tc_field_kind;

/* One number of such a field. */
typedef struct {
    const char *path; /* "params.taps[1]" */
    tc_type type;
    uint64_t bits; /* widened to 64 */
    tc_loc at;
} tc_part;

/* A member, or a part of one, that no field sets. */
typedef struct {
    const char *name;
    size_t offset, size_bytes;
    bool is_bit_field;
    bool is_loaded_with_others; /* a bit-field beside one that is set */
} tc_state_gap;

/* The parts as one kernel lays them out. */
typedef struct {
    size_t offset; /* of these bytes, in the class or struct; 0 for a Vector's elements */
    size_t size_bytes;
    uint8_t *bytes, *is_set; /* the latter is a mask */
    size_t n_gaps;
    tc_state_gap *gaps; /* from the first of these bytes */
} tc_packed;

typedef struct tc_layout tc_layout;

typedef struct {
    const char *name; /* upstream's, so that a Poplar class can stand in for the kernel */
    tc_field_kind kind;
    tc_role role; /* what this vertex may do with the spans: in, out or inout */
    uint32_t overread_bytes;
    tc_type type;     /* of bits or values */
    uint8_t metadata; /* of quarter values */
    bool is_optional; /* only the C form has it, as the types that a class takes as arguments */
    bool is_vector;   /* `parts` belong to `n_values` elements of a Vector */
    tc_span span;
    const tc_span *rows;
    size_t n_rows;
    uint64_t bits;
    const void *values;
    size_t n_values;
    size_t n_parts;
    tc_part *parts;
    const tc_packed *packed; /* set by `adapt` */
    /* How assembly finds it, and each of its rows; NULL: the default. */
    const tc_layout *layout, *row_layout;
    tc_loc layout_at; /* where a spec chooses them; may be left out */
    tc_loc at;        /* where a spec declares the field; may be left out */
} tc_field;

#define TC_POINTER_FIELD(name_, role_, span_) \
    ((tc_field){.name = (name_), .kind = TC_FIELD_POINTER, .role = (role_), .span = (span_)})
#define TC_VALUE_FIELD(name_, type_, bits_) \
    ((tc_field){.name = (name_), .kind = TC_FIELD_VALUE, .type = (type_), .bits = (bits_)})
/* A uint that only the C form has. */
#define TC_OPTIONAL_FIELD(name_, bits_) \
    ((tc_field){.name = (name_),        \
                .kind = TC_FIELD_VALUE, \
                .type = TC_UINT,        \
                .bits = (bits_),        \
                .is_optional = true})

/* The field for all of a tensor that lies on one tile. Running out of memory shows in the arena. */
tc_field tc_field_of_tensor(tc_tensor *tensor, tc_arena *arena);

/* A field's spans, whatever its kind; none for state. */
static inline const tc_span *tc_field_spans(const tc_field *field, size_t *n_spans)
{
    if (field->kind == TC_FIELD_ROWS) {
        *n_spans = field->n_rows;
        return field->rows;
    }
    *n_spans = field->kind == TC_FIELD_POINTER && field->span.tensor;
    return &field->span;
}

/* The tensor of those spans, or NULL if there are none. */
tc_tensor *tc_field_tensor(const tc_field *field);
/* Its rows, elements or values. */
uint64_t tc_field_count_items(const tc_field *field);
/* One value of a field of state, widened to 64 bits. */
uint64_t tc_field_value(const tc_field *field, size_t index);

typedef struct tc_kernel tc_kernel;
typedef struct tc_vertex tc_vertex;
typedef struct tc_program tc_program;
typedef struct tc_executor tc_executor;

typedef enum { TC_CASE_OK, TC_CASE_UNDEFINED, TC_CASE_ERROR } tc_case_state;

/* The tile memory that a simulated kernel takes, from the first address up. All is 0 for others. */
typedef struct {
    uint32_t code_bytes, constant_bytes, stack_bytes;
    uint32_t state_address; /* where they end, and a vertex's state starts */
} tc_footprint;

struct tc_kernel {
    const char *name;
    const tc_executor *executor;
    const void *code; /* what the executor runs */
    bool is_users;    /* rather than built in */
    /* The simulator runs it, but some of it is C or C++, whose cycles and size are not the card's.
     */
    bool is_compiled_for_ipu;
    const char *note; /* for every case that runs it; may be NULL */
    tc_footprint footprint;

    /* Before placement, applies what the kernel itself declares (workers, alignment, memory
     * elements) to a vertex and its tensors, and says in `err` why they do not fit. NULL if the
     * kernel declares nothing. */
    tc_case_state (*adapt)(tc_vertex *vertex, tc_program *program, tc_error *err);
    void *context;     /* for `adapt` */
    bool takes_struct; /* it is a function of C or C++, and `context` describes its state */
};

/* One note from those that are not NULL; NULL if there are none. */
const char *tc_kernel_join_notes(const char *const *notes, size_t count, tc_arena *arena);

static inline bool tc_kernel_is_simulated(const tc_kernel *kernel)
{
    return kernel->footprint.state_address != 0;
}

/* A member of a class's state that no field sets, or a fence beside one of its arrays. */
typedef struct {
    const char *name;
    size_t offset, size_bytes;
    bool was_stored, is_fence;
} tc_unbound;

typedef struct tc_device_state tc_device_state;

struct tc_vertex {
    const tc_kernel *kernel;
    tc_loc named_at;   /* where a spec names the kernel, for errors; may be left out */
    const char *label; /* in a user's program: "sum (i=3)" */
    uint32_t tile;
    uint32_t n_workers; /* 1: a plain vertex, given the least loaded worker; else workers 0..n-1 */
    uint64_t cycles;    /* the estimate: worker cycles for a plain vertex, else tile cycles */
    size_t n_fields;
    tc_field *fields;
    bool has_users_fields; /* a spec declares them, rather than a built-in codelet */
    bool is_portable_half; /* it is a reference, and the kernel is the same source's IPU path */
    tc_row_call *row_call; /* lets a simulated supervisor call an exchange row; may be NULL */
    size_t n_unbound;      /* set by `adapt`; in the order of their offsets */
    tc_unbound *unbound;
    const tc_device_state *state; /* set by `adapt` if the simulator runs it; otherwise NULL */
    uint64_t state_bytes;         /* likewise; with what lies behind the state */
    size_t n_gaps;                /* likewise; they name what is unwritten in it */
    tc_state_gap *gaps;
};

/* The field of that name, unless it is optional; else NULL. */
const tc_field *tc_vertex_find_field(const tc_vertex *vertex, const char *name);

#endif

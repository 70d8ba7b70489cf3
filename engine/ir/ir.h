/* LLVM's textual IR, as clang 14 and later write it at -O0 for a 32-bit target. A module is only
 * indexed at first, since a kernel reaches few of its functions; each part is read when it is asked
 * for. A pointer is an integer of 32 bits. All of it lives in the job's arena. */
#ifndef TC_IR_IR_H
#define TC_IR_IR_H

#include "engine/ir/job.h"

typedef enum {
    TC_IR_VOID, /* also labels and metadata */
    TC_IR_INTEGER,
    TC_IR_FLOAT,
    TC_IR_VECTOR,
    TC_IR_ARRAY,
    TC_IR_STRUCT,
    TC_IR_FUNCTION,
} tc_ir_type_kind;

typedef struct tc_ir_type tc_ir_type;
struct tc_ir_type {
    tc_ir_type_kind kind;
    uint32_t bits;             /* of a number */
    uint32_t count;            /* of lanes, elements or members */
    const tc_ir_type *element; /* for a function, its result */
    const tc_ir_type **members;
    uint32_t *offsets;
    uint32_t size_bytes, align; /* in memory, with the padding that follows it */
};

typedef enum {
    TC_IR_LOCAL,      /* `name` */
    TC_IR_NUMBER,     /* `bits`, added to the address of the global `name` if there is one */
    TC_IR_ZEROS,      /* of any type; also what is undefined */
    TC_IR_ITEMS,      /* one for each lane, element or member */
    TC_IR_EXPRESSION, /* a constant that must be computed, such as an address with bits masked */
} tc_ir_value_kind;

typedef struct tc_ir_instruction tc_ir_instruction;
typedef struct tc_ir_value tc_ir_value;
struct tc_ir_value {
    tc_ir_value_kind kind;
    const tc_ir_type *type;
    const char *name;
    uint64_t bits;
    const tc_ir_value *items;
    const tc_ir_instruction *expression;
    /* What an argument or a parameter says of itself. */
    const tc_ir_type *copied; /* it points to this, which is passed by value */
    uint32_t align;
    bool is_signed;
};

struct tc_ir_instruction {
    const char *result; /* may be NULL */
    const char *opcode;
    const char *predicate; /* of a comparison */
    /* Of the result, unless that must be worked out from the first operand's, which it then is. For
     * `alloca` it is what is given room, and for `getelementptr` what is stepped over. */
    const tc_ir_type *type;
    size_t n_operands;
    tc_ir_value *operands; /* with labels and constant indices, in the order written */
    tc_ir_value callee;
    const char *assembly, *constraints; /* of inline assembly, whose opcode here is "asm" */
    uint32_t align;
    const char *location; /* for tc_ir_locate; may be NULL */
};

typedef struct {
    const char *name;
    size_t n_instructions;
    tc_ir_instruction *instructions;
} tc_ir_block;

typedef struct {
    tc_ir_value result; /* only its type and its sign */
    size_t n_parameters, n_blocks;
    tc_ir_value *parameters;
    tc_ir_block *blocks;
    bool is_variadic;
    const char *location;
} tc_ir_function;

typedef struct {
    tc_ir_value value;
    uint32_t align;
    bool is_constant;
} tc_ir_variable;

/* A function or a variable that the module defines. */
typedef struct {
    const char *name;
    const char *text, *end; /* of its definition */
    bool is_function;
    bool is_internal; /* other modules cannot name it */
    bool is_weak;     /* other modules may define it too */
} tc_ir_global;

typedef struct {
    tc_ir_job *job;
    const char *path; /* of its source, for errors */
    size_t n_globals;
    tc_ir_global **globals;
    const char *assembly; /* at file scope */
    tc_map names;
} tc_ir_module;

/* `text` must outlive the module. */
tc_ir_module *tc_ir_module_index(tc_ir_job *job, const char *path, const char *text);
/* It follows aliases. NULL if the module does not define the name. */
const tc_ir_global *tc_ir_module_find(const tc_ir_module *module, const char *name);
tc_ir_function tc_ir_read_function(tc_ir_module *module, const tc_ir_global *global);
tc_ir_variable tc_ir_read_variable(tc_ir_module *module, const tc_ir_global *global);

/* The text after `key` in a node of metadata; NULL if either is missing. A node is named by the
 * text after the '!' that refers to it, which may be NULL. */
const char *tc_ir_node_field(tc_ir_module *module, const char *node, const char *key);
/* The line of a location, which is 0 if it has none. `*location` becomes that of the call into
 * which the code was inlined, or NULL. */
tc_loc tc_ir_locate(tc_ir_module *module, const char **location);

/* A lane, an element or a member, and where it lies. */
static inline const tc_ir_type *tc_ir_item_type(const tc_ir_type *type, uint32_t index)
{
    return type->kind == TC_IR_STRUCT ? type->members[index] : type->element;
}

static inline uint32_t tc_ir_item_offset(const tc_ir_type *type, uint32_t index)
{
    return type->kind == TC_IR_STRUCT ? type->offsets[index] : index * type->element->size_bytes;
}

/* A vector's lanes' type, and otherwise the type itself. */
static inline const tc_ir_type *tc_ir_lane_type(const tc_ir_type *type)
{
    return type->kind == TC_IR_VECTOR ? type->element : type;
}

static inline uint32_t tc_ir_count_lanes(const tc_ir_type *type)
{
    return type->kind == TC_IR_VECTOR ? type->count : 1;
}

const tc_ir_type *tc_ir_number_type(tc_ir_job *job, tc_ir_type_kind kind, uint32_t bits);
const tc_ir_type *tc_ir_sequence_type(tc_ir_job *job, tc_ir_type_kind kind, uint32_t count,
                                      const tc_ir_type *element);

#endif

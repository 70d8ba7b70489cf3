/* A loaded Poplar class: its members and constraints, and how a vertex's fields bind to them. */
#ifndef TC_COMPILE_POPLAR_CLASS_H
#define TC_COMPILE_POPLAR_CLASS_H

#include "engine/compile/library.h"
#include "engine/compile/shape.h"
#include "engine/ipu/program.h"

#include <tilecheck/class.h>

typedef struct {
    const char *text;
    const tc_member *a, *b; /* to keep apart; NULL if the text says something else */
    bool is_about_data;     /* rather than a list's own pointers, which are not on the tile here */
} tc_constraint;

typedef struct tc_poplar_types tc_poplar_types;

typedef struct {
    const char *name;
    uint32_t size_bytes, align;
    bool is_multi_vertex, is_supervisor;
    size_t n_members, n_constraints;
    tc_member *members; /* in the order of their offsets */
    tc_constraint *constraints;
    const char *bit_field;  /* the name of one that `members` lacks, or NULL */
    tc_poplar_types *types; /* for tc_poplar_shape */
    /* Only of a class as the device has it. `assembly` is zeroed until it has been linked. */
    const char *symbol;
    tc_kernel assembly;
} tc_poplar_class;

/* Asks a library with class glue. It lives as long as the library and the arena do. NULL: out of
 * memory. */
tc_poplar_class *tc_poplar_class_new(const tc_library *library, const char *name, tc_arena *arena);
/* Likewise for one of a library's several classes. `function` describes it, and they share `debug`,
 * which starts zeroed and is read at its first use; or it is NULL. */
tc_poplar_class *tc_poplar_class_from(const tc_library *library, const char *function,
                                      tc_debug_data *debug, const char *name, tc_arena *arena);
/* The class with all that its members hold. The first call reads the debug data. NULL on error. */
const tc_shape *tc_poplar_shape(const tc_poplar_class *described, tc_loc at, tc_error *err);
/* The class that a kernel runs; NULL for a C function. */
const tc_poplar_class *tc_poplar_class_of(const tc_kernel *kernel);

/* The field that sets a member; NULL if none does. */
const tc_field *tc_poplar_field(const tc_vertex *vertex, const tc_member *member);
/* How many workers a vertex of the class may use. */
uint32_t tc_poplar_workers(const tc_poplar_class *described, const tc_device *device);

/* The member that a field names. If none, the error suggests one. `err` may be NULL. */
const tc_member *tc_poplar_member(const tc_poplar_class *described, const char *name, tc_loc at,
                                  tc_error *err);
/* These say how a member differs from what a spec or a harness gives it. */
bool tc_poplar_check_type(const tc_poplar_class *described, const tc_member *member, tc_type type,
                          tc_loc at, tc_error *err);
bool tc_poplar_check_role(const tc_poplar_class *described, const tc_member *member, tc_role role,
                          tc_loc at, tc_error *err);
bool tc_poplar_check_form(const tc_poplar_class *described, const tc_member *member,
                          const tc_field *field, tc_loc at, tc_error *err);
bool tc_poplar_fail_form(const tc_poplar_class *described, const tc_member *member, tc_loc at,
                         tc_error *err);
/* Whether a member is state that a field of any integer type could set. */
bool tc_poplar_holds_integers(const tc_member *member);
/* As the device has it, where long and size_t state is 32 bits wide. */
tc_type tc_poplar_type(const tc_member *member);
/* Of a member that is not state. */
tc_role tc_poplar_role(const tc_member *member);

/* A kernel's `adapt` and `bind`. */
tc_case_state tc_poplar_adapt(tc_vertex *vertex, tc_program *program, tc_error *err);
/* The `adapt` of a compute() that is the reference for its class's assembly. It leaves the tensors
 * as the device's class wants them. */
tc_case_state tc_poplar_adapt_reference(tc_vertex *vertex, tc_program *program, tc_error *err);
bool tc_poplar_bind(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena, tc_extent *state);
/* Lists the parts of the state that the vertex must not read. False: out of memory. */
bool tc_poplar_list_unbound(tc_vertex *vertex, tc_program *program);

#endif

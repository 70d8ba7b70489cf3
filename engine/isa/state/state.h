/* A vertex's state as the device holds it. A kernel that the simulator runs describes the state of
 * each vertex in its `adapt`, and gives the description to tc_state_adopt. Its `bind` is
 * tc_state_bind. Tables of rows, arrays of values and quarters' metadata lie behind the state. */
#ifndef TC_ISA_STATE_STATE_H
#define TC_ISA_STATE_STATE_H

#include "engine/ipu/program.h"
#include "engine/isa/simulator/simulator.h"
#include "engine/isa/state/layout.h"

typedef struct {
    const char *name;      /* may be NULL if it has a field */
    const tc_field *field; /* one of the vertex's; NULL if none sets it, which leaves it unknown */
    uint32_t offset, size_bytes;
    /* Of its values or elements on the device. The field's values are widened or cut to it. A
     * layout that points to quarters is followed by a one-ptr to their metadata. */
    tc_type type;
    /* Both are resolved. Without a layout, the field's values lie in the state itself. With a
     * `row_layout`, `layout` points to a table of those; if the field has no rows, each of its
     * elements is one. */
    const tc_layout *layout, *row_layout;
    uint32_t align;       /* declared for the data, in bytes; 0: one element */
    uint32_t table_align; /* declared for the table; may be 0 */
} tc_state_member;

/* What its layout counts: the field's rows, elements or values. */
uint64_t tc_state_count_items(const tc_state_member *member);
uint32_t tc_state_data_align(const tc_state_member *member);

struct tc_device_state {
    uint32_t size_bytes; /* of the members, without what lies behind them */
    size_t n_members;
    tc_state_member *members;
    const tc_device *device; /* set by tc_state_adopt */
};

/* Adds a member at the next offset that has its natural alignment. It sets `offset`, and also
 * `size_bytes` if the member has a layout. Running out of memory shows in the arena. */
void tc_state_append(tc_device_state *state, tc_state_member member, tc_arena *arena);

/* The state of a kernel that is named by `entry`: the fields in order, each in its own layout. */
tc_device_state tc_state_of_fields(const tc_vertex *vertex, const tc_device *device,
                                   tc_arena *arena);

/* Whether a member's layouts can count its field's rows and elements. */
bool tc_state_check_counts(const tc_state_member *member, tc_error *err);
/* Checks that the layouts exist and can hold the fields, raises tensors to the alignment that
 * they need, and gives the vertex a copy of `state`. */
tc_case_state tc_state_adopt(tc_vertex *vertex, const tc_device_state *state, tc_program *program,
                             tc_error *err);

/* Of a state that has been adopted, with what lies behind it. */
uint64_t tc_state_total_bytes(const tc_device_state *state);
/* Sets the vertex's `gaps`, once it has its state. Running out of memory shows in the arena. */
void tc_state_list_gaps(tc_vertex *vertex, tc_arena *arena);
bool tc_state_bind(const tc_vertex *vertex, uint32_t address, tc_arena *arena,
                   tc_state_image *image);

#endif

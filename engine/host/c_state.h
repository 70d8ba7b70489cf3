/* The state of a plain C kernel, as the host's compiler lays it out. */
#ifndef TC_HOST_C_STATE_H
#define TC_HOST_C_STATE_H

#include "engine/host/kernel.h"
#include "engine/host/views.h"

/* The offset of a field's member, if the members before it take `struct_bytes`. */
size_t tc_c_state_member_offset(const tc_field *field, size_t struct_bytes, size_t pointer_bytes);
/* The bytes that the members take with this one. */
size_t tc_c_state_end(const tc_field *field, size_t struct_bytes, size_t pointer_bytes);
/* Into zeroed bytes, which other bit-fields may share. */
void tc_c_state_put_packed(const tc_packed *packed, uint8_t *member);

/* A kernel's `bind`: the fields as a struct, then what its rows point to. */
bool tc_c_state_bind(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena, tc_extent *state);

/* The field of such a state whose member holds a pointer, or NULL. */
const tc_field *tc_c_state_find_pointer(const tc_vertex *vertex, tc_extent state,
                                        const void *pointer);

/* Binds the state of any host kernel. */
static inline bool tc_host_bind(const tc_vertex *vertex, uint8_t *origin, tc_arena *arena,
                                tc_extent *state)
{
    const tc_host_code *code = vertex->kernel->code;
    return (code->bind ? code->bind : tc_c_state_bind)(vertex, origin, arena, state);
}

#endif

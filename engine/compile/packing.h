/* Puts the parts of a field where one kernel's member has them. A kernel and its reference may lay
 * the member out differently, so each packs its own copy of the field. */
#ifndef TC_COMPILE_PACKING_H
#define TC_COMPILE_PACKING_H

#include "engine/compile/shape.h"
#include "engine/ipu/program.h"

/* Sets the field's `packed`. `whole` is the class or struct that has the member. */
bool tc_pack_field(const tc_shape *whole, tc_field *field, tc_arena *arena, tc_error *err);
/* Whether a number of this shape can hold a value of `type`, which was widened to 64 bits. The
 * error gives the range. */
bool tc_pack_check_number(const tc_shape *number, const tc_part *part, tc_error *err);

/* For a kernel that the host runs: adds the gaps of a packed field, whose bytes lie at `offset`, to
 * the vertex's `unbound`, which must have room. A gap that the host cannot watch gets a note. */
void tc_pack_watch_gaps(const tc_packed *packed, size_t offset, tc_vertex *vertex,
                        tc_program *program);
/* The room that this needs for all of a vertex's fields. */
size_t tc_pack_count_gaps(const tc_vertex *vertex);
void tc_pack_sort_unbound(tc_vertex *vertex);
void tc_pack_note_zeroed(const char *bit_field, const char *owner, tc_program *program);

#endif

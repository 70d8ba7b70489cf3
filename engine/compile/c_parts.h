/* The fields that give the parts of a member by name, for a kernel whose `context` is its struct.
 */
#ifndef TC_COMPILE_C_PARTS_H
#define TC_COMPILE_C_PARTS_H

#include "engine/ipu/program.h"

bool tc_c_parts_pack(tc_vertex *vertex, tc_program *program, tc_error *err);
/* After that: whether one of them has a byte of the struct from `offset` up to `end`. */
bool tc_c_parts_cover(const tc_vertex *vertex, uint64_t offset, uint64_t end);

#endif

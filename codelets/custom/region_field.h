/* A field of a program's vertex, which is connected to regions of the program's tensors. */
#ifndef TC_CUSTOM_REGION_FIELD_H
#define TC_CUSTOM_REGION_FIELD_H

#include "codelets/custom/field_keys.h"
#include "engine/ipu/program.h"

/* From `of`. Each of the field's spans lies on one tile, but an empty one has no block yet. */
bool tc_region_field(const tc_value *keys, tc_program *program, tc_field *field, tc_error *err);

/* The tile of the vertex's first region that is not empty, or else 0. */
uint32_t tc_region_fields_first_tile(const tc_vertex *vertex);
/* Checks that the regions are on the vertex's tile, and gives the empty ones a place there. */
bool tc_region_fields_settle(tc_vertex *vertex, tc_program *program, tc_error *err);

#endif

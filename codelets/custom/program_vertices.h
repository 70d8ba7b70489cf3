/* The vertices of a program's `compute` step. */
#ifndef TC_CUSTOM_PROGRAM_VERTICES_H
#define TC_CUSTOM_PROGRAM_VERTICES_H

#include "codelets/custom/walk.h"

enum { TC_VERTEX_KEY_COUNT = 10 };
extern const tc_param tc_vertex_keys[TC_VERTEX_KEY_COUNT];

/* Adds what one item of the step makes. `number` tells it from the others, or is -1 if it is alone.
 * `step` is NULL while the walk is counting. */
bool tc_program_vertices_add(tc_walk *walk, const tc_node *item, int64_t number, tc_step *step);

#endif

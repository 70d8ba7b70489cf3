/* A program's `tensors`, and the tiles that hold them. */
#ifndef TC_CUSTOM_PROGRAM_TENSORS_H
#define TC_CUSTOM_PROGRAM_TENSORS_H

#include "engine/codelet/case.h"

/* The quick check of the list and its keys. */
bool tc_program_tensors_check(const tc_node *list, tc_arena *arena, tc_error *err);
bool tc_program_tensors_add(const tc_case *c, const tc_node *list, tc_program *program,
                            tc_error *err);

#endif

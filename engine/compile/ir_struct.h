/* The struct that a function on the IPU path takes, from the debug data in its IR. */
#ifndef TC_COMPILE_IR_STRUCT_H
#define TC_COMPILE_IR_STRUCT_H

#include "engine/compile/c_struct.h"
#include "engine/isa/lowering/request.h"

/* What makes clang describe it. */
#define TC_IR_STRUCT_FLAGS "-g -fstandalone-debug"

/* Of the request's first entry. It lives in `lasting`. NULL on error. */
tc_c_struct *tc_ir_struct_read(const tc_lowering_request *request, tc_arena *scratch,
                               tc_arena *lasting, tc_error *err);

/* Calls `visit` for each function of a unit that has a kernel's form and is not static. */
bool tc_ir_struct_visit_kernels(const tc_lowering_unit *unit, tc_arena *arena,
                                void (*visit)(void *context, const char *name,
                                              const tc_c_struct *state),
                                void *context, tc_error *err);

/* The `adapt` of a simulated kernel whose `context` is such a struct. */
tc_case_state tc_ir_struct_adapt(tc_vertex *vertex, tc_program *program, tc_error *err);

#endif

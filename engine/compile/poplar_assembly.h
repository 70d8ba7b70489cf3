/* The kernel of a Poplar class whose sources hold assembly. */
#ifndef TC_COMPILE_POPLAR_ASSEMBLY_H
#define TC_COMPILE_POPLAR_ASSEMBLY_H

#include "engine/compile/simulated_kernel.h"
#include "engine/compile/user_kernel.h"

/* It runs the assembly at the class's symbol, on a state that is laid out as the class is on the
 * request's device. It is made once, and lives as long as both sets do. NULL on error. */
const tc_kernel *tc_poplar_assembly_kernel(tc_user_kernels *compiled,
                                           tc_simulated_kernels *simulated,
                                           const tc_kernel_request *request, tc_error *err);
/* Makes a simulated kernel that of the class, whose state it then gets. */
bool tc_poplar_assembly_adopt(tc_poplar_class *described, tc_kernel *kernel, tc_loc at,
                              tc_error *err);

#endif

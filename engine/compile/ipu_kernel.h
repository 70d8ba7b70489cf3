/* From what a spec says of C or C++ with `path: ipu` to a kernel that the simulator runs. clang's
 * IR is kept in the cache. Each kernel is made once, and then remembered; so is a failure. */
#ifndef TC_COMPILE_IPU_KERNEL_H
#define TC_COMPILE_IPU_KERNEL_H

#include "engine/compile/simulated_kernel.h"
#include "engine/compile/user_kernel.h"

typedef struct tc_ipu_kernels tc_ipu_kernels;

/* The parts must outlive the result. NULL: out of memory. */
tc_ipu_kernels *tc_ipu_kernels_new(tc_loaded_files *files, tc_user_kernels *compiled,
                                   tc_assemblies *assemblies);
void tc_ipu_kernels_free(tc_ipu_kernels *kernels);

/* NULL on error. */
const tc_kernel *tc_ipu_kernels_get(tc_ipu_kernels *kernels, const tc_kernel_request *request,
                                    tc_error *err);

#endif

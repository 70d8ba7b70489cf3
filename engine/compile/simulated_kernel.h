/* From what a spec says of assembly to a kernel that the simulator runs. Each is linked and decoded
 * once, and then remembered. */
#ifndef TC_COMPILE_SIMULATED_KERNEL_H
#define TC_COMPILE_SIMULATED_KERNEL_H

#include "engine/compile/assembly.h"
#include "engine/compile/built_in.h"
#include "engine/compile/request.h"
#include "engine/ipu/vertex.h"

typedef struct tc_simulated_kernels tc_simulated_kernels;

/* `assemblies` must outlive the result. NULL: out of memory. */
tc_simulated_kernels *tc_simulated_kernels_new(tc_assemblies *assemblies);
void tc_simulated_kernels_free(tc_simulated_kernels *kernels);
/* Users' kernels then count what they reach. */
void tc_simulated_kernels_cover(tc_simulated_kernels *kernels, tc_coverage *coverage);

/* The kernel that starts at `symbol`, in the assembly among the request's sources. Its state is the
 * vertex's fields in order. For another state, copy it and replace its `adapt` and `context`. NULL
 * on error. */
const tc_kernel *tc_simulated_kernels_get(tc_simulated_kernels *kernels,
                                          const tc_kernel_request *request, const char *symbol,
                                          tc_error *err);
/* Likewise for a file that the binary carries. */
const tc_kernel *tc_simulated_kernels_built_in(tc_simulated_kernels *kernels,
                                               const tc_built_in_assembly *file, const char *symbol,
                                               const tc_device *device, tc_error *err);
/* Whether that assembly is sound, but has no such symbol. */
bool tc_simulated_kernels_lack(tc_simulated_kernels *kernels, const tc_kernel_request *request,
                               const char *symbol);

/* Assembles the assembly among the request's sources, and lists the objects in `arena`. */
bool tc_simulated_objects(tc_assemblies *assemblies, const tc_kernel_request *request,
                          tc_arena *arena, const tc_object *const **objects, size_t *n_objects,
                          tc_error *err);
/* A kernel for code that is linked already. NULL: out of memory. */
tc_kernel *tc_simulated_kernel_new(const tc_linked *linked, bool is_users, tc_arena *arena,
                                   tc_error *err);
/* Makes such a kernel count, unless `coverage` is NULL. False: out of memory. */
bool tc_simulated_kernel_cover(tc_kernel *kernel, tc_coverage *coverage, tc_error *err);

/* Of one of these kernels, or a copy of it. */
const tc_linked *tc_simulated_linked(const tc_kernel *kernel);
bool tc_simulated_is_supervisor(const tc_kernel *kernel);

#endif
